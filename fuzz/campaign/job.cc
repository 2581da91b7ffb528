#include "fuzz/campaign/job.h"

#include <algorithm>
#include <cstring>

#include "fuzz/target/vicinity.h"
#include "fuzz/triage/known_bugs.h"

namespace lanefuzz {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto kLongestSilence = 60s;  // a target's own watch on hangs ends far sooner
constexpr size_t kLongestLog = 1 << 20;

}  // namespace

Job::Job(const Engine& engine, const Backend& backend, const KernelGroup& group, const Slice& slice,
         const std::vector<Finding>& findings)
    : run_(engine, backend, group, slice.is_sanitized), slice_(slice) {
  std::string scopes;
  for (const Finding& finding : findings) {
    if (finding.example.c.op == group.op) Expect(finding, scopes);
  }
  shared().scopes.Assign(scopes);
  shared().case_limit = slice.cases;
  shared().time_limit =
      std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(slice.seconds));
}

void Job::Expect(const Finding& finding, std::string& scopes) {
  for (size_t k = 0; finding.flaky && k < run_.kernels().size(); ++k) {
    const auto kind = static_cast<size_t>(finding.example.verdict.kind);
    if (run_.kernels()[k]->name() == finding.example.kernel &&
        !std::exchange(shared().kernels[k].is_flaky[kind], true)) {
      flakes_.push_back({finding.id, k, kind});
    }
  }
  const Scope extent = finding.Extent();
  if (extent.predicates.empty() || scoped_.size() == SharedJob::kMaxScopes) return;
  // The target needs the scope alone. A kernel's name may hold what the format gives a meaning.
  KnownBug bug{std::to_string(scoped_.size()), "this", "this", "", {}, extent};
  bug.c = run_.kernels()[0]->Fit({finding.scope.op, {Settings{}}});
  for (std::string& glob : bug.scope.kernels) {
    if (finding.known) break;  // these are globs already
    std::ranges::replace_if(
        glob, [](char c) { return std::strchr(R"(#,"'[\*)", c) != nullptr; }, '?');
  }
  scopes += FormatKnownBug(bug);
  scoped_.push_back(finding.id);
}

void Job::Start(const std::filesystem::path& work, uint32_t seed) {
  work_ = work;
  run_.Fuzz(work, seed);
  progressed_ = Clock::now();
}

bool Job::IsSilent() const {
  return Clock::now() - progressed_ > kLongestSilence * (shared().is_large ? 10 : 1);
}

bool Job::HasEnded() {
  if (const uint64_t cases = shared().cases; std::exchange(cases_seen_, cases) != cases)
    progressed_ = Clock::now();
  if (shared().state != SharedJob::kRunning || run_.process().Wait(0ms) || IsSilent()) return true;
  if (run_.log().Size() > kLongestLog) run_.log().Clear();  // a kernel may print at every call
  return false;
}

void Job::Stop() {
  is_stopped_ = true;
  SharedJob& b = shared();
  b.stop = true;
  const std::optional<int> status = run_.process().Wait(0ms);
  run_.Stop();
  if (b.kernel_number == 0) return;
  const auto fail = [&](const Verdict& v) {
    failure_ = FailureOf(b.kernel_number - 1, b.input, v);
  };
  if (b.state == SharedJob::kFailed) {
    fail(UnpackVerdict(b.verdict.view()));
  } else if (status && b.state == SharedJob::kRunning) {
    fail(Failed(Kind::kCrash, {.error = "the process " + DescribeStatus(*status)}));
  } else if (IsSilent()) {
    fail(Failed(Kind::kHang, {.error = "its worker stopped answering"}));
  }
}

std::optional<Failure> Job::Abandoned() const {
  if (failure_ || shared().kernel_number == 0 || Clock::now() - progressed_ < 5s)
    return std::nullopt;
  return FailureOf(shared().kernel_number - 1, shared().input, {});
}

void Job::AddSightings(Sightings& sightings) const {
  for (size_t i = 0; i < scoped_.size(); ++i) {
    const ScopeTally& tally = shared().scope_tallies[i];
    Sighting& sighting = sightings[scoped_[i]];
    sighting.hits += tally.hits;
    sighting.avoided += tally.avoided;
    if (tally.avoided > 0) sighting.sample = FailureOf(tally.kernel, tally.input, {});
  }
  for (const auto& [finding, kernel, kind] : flakes_)
    sightings[finding].hits += shared().kernels[kernel].flukes[kind];
}

Failure Job::FailureOf(size_t kernel, const Input& input, const Verdict& verdict) const {
  const Kernel& k = *run_.kernels().at(kernel);
  const Vicinity near(shared().centres.view());
  const auto nearby = near.is_everything() ? std::nullopt : near.CaseFor(k, input.view());
  return {k.name(), nearby ? *nearby : k.Fit(Decode(*k.op, input.view())), verdict};
}

}  // namespace lanefuzz
