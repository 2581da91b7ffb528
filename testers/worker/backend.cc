#include "testers/worker/backend.h"

#include <poll.h>
#include <sys/socket.h>

#include <cstring>
#include <system_error>
#include <thread>

#include "testers/declared/declaration.h"
#include "testers/text/case_line.h"
#include "testers/text/words.h"

namespace lanefuzz {

using namespace std::chrono_literals;

namespace {

// What was printed before an abort. `assert` puts the program's name first.
std::string LastWords(std::string_view printed, const std::filesystem::path& program) {
  const std::string_view line = Split(Trimmed(printed), '\n').back();
  const std::string name = program.filename().string() + ": ";
  return std::string(line.substr(line.starts_with(name) ? name.size() : 0));
}

}  // namespace

std::string BackendSpec::EmulatedCpu(const std::string& of_variant) const {
  for (const std::string& row : emulated_cpus) {
    const size_t equals = row.find('=');
    if (MatchesGlob(row.substr(0, equals), of_variant)) return row.substr(equals + 1);
  }
  return "";
}

std::vector<std::string> BackendSpec::LauncherFor(const std::string& of_variant) const {
  std::vector<std::string> words = launcher;
  if (!spare_emulator.empty() && !EmulatedCpu(of_variant).empty())
    words.insert(words.begin(), spare_emulator);
  return words;
}

std::vector<std::string> BackendSpec::EnvironmentFor(const std::string& of_variant) const {
  std::vector<std::string> variables = environment;
  if (const std::string cpu = EmulatedCpu(of_variant); !cpu.empty())
    variables.push_back("QEMU_CPU=" + cpu);
  return variables;
}

const Kernel* Judge::FindKernel(std::string_view name) const {
  for (const Kernel& kernel : kernels()) {
    if (kernel.name() == name) return &kernel;
  }
  return nullptr;
}

Backend::Backend(BackendSpec spec) : spec_(std::move(spec)) {
  std::vector<std::string> variants = {spec_.variant.value_or("")};
  for (size_t i = 0, launched = 0; i < variants.size(); ++i) {
    // An emulated worker takes a second to load, so as many do as there are cores.
    while (launched < std::min(variants.size(), i + std::thread::hardware_concurrency()))
      Launch(variants[launched++]);
    const std::string variant = variants[i];
    Greeting greeting = AwaitGreeting(variant);
    if (!spec_.variant)
      variants.insert(variants.end(), greeting.variants.begin(), greeting.variants.end());
    if (!greeting.library.empty()) library_ = greeting.library;
    starts_threads_ |= greeting.starts_threads;
    Redeclare(greeting.declarations);
    if (greeting.kernels.empty()) workers_.erase(variant);
    for (KernelDeclaration& declaration : greeting.kernels) {
      if (FindKernel(declaration.name) != nullptr)
        throw BadInput("two kernels are named {}", Quoted(declaration.name));
      kernels_.emplace_back(std::move(declaration)).variant = variant;
    }
  }
}

Backend::Backend(BackendSpec spec, const Backend& twin)
    : spec_(std::move(spec)),
      library_(twin.library_),
      starts_threads_(twin.starts_threads_),
      kernels_(twin.kernels_) {}

void Backend::Launch(const std::string& variant) {
  Worker& worker = workers_[variant];
  int ends[2] = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
  worker.channel = Descriptor(ends[0], "cannot make a socket");
  Command command{.arguments = spec_.LauncherFor(variant),
                  .environment = spec_.EnvironmentFor(variant),
                  .channel = ends[1],
                  .output = worker.log.fd()};
  command.arguments.insert(command.arguments.end(),
                           {spec_.worker, std::filesystem::absolute(spec_.plugin), variant});
  const Descriptor far_end(ends[1], "cannot make a socket");
  try {
    worker.process = std::make_unique<Process>(command);
  } catch (const std::system_error& error) {
    if (spec_.LauncherFor(variant).empty()) throw;
    throw BadInput("{}", error.what());
  }
}

Greeting Backend::AwaitGreeting(const std::string& variant) {
  Worker& worker = workers_.at(variant);
  const std::optional<Greeting> greeting = Receive<Greeting>(worker.channel.get(), 30s);
  if (!greeting) {
    const std::optional<int> status = worker.process->Wait(1s);
    throw BadInput("cannot load {}: its worker {}\n{}", spec_.plugin.string(),
                   status ? DescribeStatus(*status) : "hung", worker.log.Tail());
  }
  if (!greeting->error.empty()) throw BadInput("{}", greeting->error);
  return *greeting;
}

// The wait is counted in steps, so that a sleeping machine or a slow `tend_` is no timeout.
std::optional<Reply> Backend::Ask(Worker& worker, const Request& request,
                                  std::chrono::milliseconds timeout) const {
  Send(worker.channel.get(), request);
  for (constexpr auto kStep = 5ms; timeout > 0ms; timeout -= kStep) {
    if (tend_) tend_();
    pollfd readable{worker.channel.get(), POLLIN, 0};
    if (poll(&readable, 1, kStep.count()) > 0) return Receive<Reply>(readable.fd, 10s);
  }
  return std::nullopt;
}

Reply Backend::Run(const Kernel& kernel, const Case& c, const CheckOptions& options,
                   InputSpan swept) {
  if (std::string reason = kernel.Exclusion(c); !reason.empty())
    return {{Kind::kSkip, std::move(reason)}};
  if (!workers_.contains(kernel.variant)) {
    Launch(kernel.variant);
    AwaitGreeting(kernel.variant);
  }
  Worker& worker = workers_.at(kernel.variant);
  // The worker times the kernel itself. This is for a kernel that has broken even that.
  const auto ask = [&](const Request& request) {
    return Ask(worker, request, 10s + 20 * options.seeds * options.PatienceFor(c));
  };
  if (options.thorough) ask({});
  worker.log.Clear();
  std::optional<Reply> reply = ask({kernel.name(), FormatCase(c), options, swept});
  if (!reply) {
    Launch(kernel.variant);
    AwaitGreeting(kernel.variant);
    return {Failed(Kind::kHang, {.error = "its worker stopped answering"})};
  }
  Verdict& verdict = reply->verdict;
  if (verdict.kind == Kind::kCrash) {
    const std::string printed = worker.log.Tail(500);
    verdict.detail += "\n" + printed;
    if (verdict.symptom.error == strsignal(SIGABRT))
      verdict.symptom.message = LastWords(printed, spec_.worker);
  }
  verdict.detail = Trimmed(verdict.detail);
  return *std::move(reply);
}

}  // namespace lanefuzz
