#include "testers/worker/protocol.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <system_error>

#include "testers/case/edit.h"
#include "testers/case/validity.h"
#include "testers/check/contract.h"
#include "testers/worker/symptom_json.h"

static void to_json(nlohmann::json& j, const lf_contract& contract) {
  for (const auto& member : lanefuzz::ContractMembers()) j.push_back(member.get(contract));
}

static void from_json(const nlohmann::json& j, lf_contract& contract) {
  contract = {};
  for (size_t i = 0; i < j.size(); ++i) lanefuzz::ContractMembers()[i].set(contract, j[i]);
}

namespace lanefuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelDeclaration, name, op, isa, type, domain, fixed, tiles,
                                   cpu, missing_cpu, contract, vectors)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Greeting, error, library, declarations, variants, kernels,
                                   starts_threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckOptions, patience_ms, thorough, one_placement,
                                   keeps_process, seeds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(InputSpan, first, count, step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, kernel, case_line, options, swept)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Verdict, kind, summary, detail, implementation, setup, weak,
                                   slight, observations, unchecked, shape, wrong, symptom)

// As its bits, since JSON has no NaN or infinity.
using ErrorBits = std::array<uint64_t, sizeof(InputError) / sizeof(uint64_t)>;
static void to_json(nlohmann::json& j, const InputError& e) { j = std::bit_cast<ErrorBits>(e); }
static void from_json(const nlohmann::json& j, InputError& e) {
  e = std::bit_cast<InputError>(j.get<ErrorBits>());
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Accuracy, inputs, wrong, unchecked, worst)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, verdict, accuracy)

std::chrono::milliseconds CheckOptions::PatienceFor(const Case& c) const {
  // A microsecond for each multiply-add is generous even under a sanitizer in an emulator.
  const CaseSize size = Measure(c);
  const auto for_work = static_cast<int64_t>((size.work + size.elements) / 1000);
  // A pool's threads spin before they sleep, and a pool may have more than there are processors.
  const int64_t for_threads = 100 * std::max(c.setups[0][fields::kThreads] - 4, 0);
  return std::chrono::milliseconds(patience_ms + for_work + for_threads);
}

Verdict CheckOptions::UnderSeeds(Case c, const std::function<Verdict(const Case&)>& check) const {
  Verdict verdict = check(c);
  for (int seed = 1; seed < seeds && verdict.kind == Kind::kPass; ++seed) {
    const bool were_weak = verdict.weak;
    SetSlot(c, 0, fields::kSeed, 0, seed);
    verdict = check(c);
    if (verdict.kind == Kind::kPass) verdict.weak = verdict.weak && were_weak;
  }
  return verdict;
}

template <typename Message>
std::string ToLine(const Message& message) {
  return nlohmann::json(message).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) +
         "\n";
}

std::string PackVerdict(const Verdict& verdict) { return ToLine(verdict); }

Verdict UnpackVerdict(std::string_view text) {
  const auto j = nlohmann::json::parse(text, nullptr, false);
  return j.is_object() ? j.get<Verdict>() : Failed(Kind::kCrash, {.error = "its verdict was lost"});
}

// A message is one line of JSON. Each waits for its answer, so a read never takes in the next.
template <typename Message>
void Send(int fd, const Message& message) {
  const std::string line = ToLine(message);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = TEMP_FAILURE_RETRY(send(fd, rest.data(), rest.size(), MSG_NOSIGNAL));
    if (sent < 0) throw std::system_error(errno, std::generic_category(), "cannot reach a worker");
    rest.remove_prefix(sent);
  }
}

template <typename Message>
std::optional<Message> Receive(int fd, std::chrono::milliseconds timeout) {
  std::string line;
  while (!line.ends_with('\n')) {
    pollfd readable{fd, POLLIN, 0};
    if (TEMP_FAILURE_RETRY(poll(&readable, 1, static_cast<int>(timeout.count()))) <= 0)
      return std::nullopt;
    char buffer[1 << 14];
    const ssize_t count = TEMP_FAILURE_RETRY(read(fd, buffer, sizeof buffer));
    if (count <= 0) return std::nullopt;
    line.append(buffer, count);
  }
  return nlohmann::json::parse(line).get<Message>();
}

template void Send(int, const Greeting&);
template void Send(int, const Request&);
template void Send(int, const Reply&);
template std::optional<Greeting> Receive(int, std::chrono::milliseconds);
template std::optional<Request> Receive(int, std::chrono::milliseconds);
template std::optional<Reply> Receive(int, std::chrono::milliseconds);

}  // namespace lanefuzz
