#include "testers/check/accuracy.h"

#include <fmt/core.h>
#include <unistd.h>

#include <chrono>

#include "testers/check/failure.h"
#include "testers/text/value.h"
#include "tools/cli/case_arguments.h"
#include "tools/cli/streams.h"

namespace lanefuzz {
namespace {

// Few enough for a worker to answer in time, even from an emulator.
constexpr uint64_t kInputsToARequest = 1 << 16;

// One line that a terminal rewrites. A log gets a line now and then.
class SweepProgress {
 public:
  ~SweepProgress() { Rewind(); }

  void Update(const std::string& kernel, uint64_t done, uint64_t total) {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    if (now < next_) return;
    next_ = now + (is_terminal_ ? 250ms : 15000ms);
    const double share = static_cast<double>(done) / static_cast<double>(total);
    const double seconds = std::chrono::duration<double>(now - start_).count();
    Rewind();
    PrintTo(stderr, "{}: {:.1f}% of {} inputs, {:.0f} s left{}", kernel, 100 * share, total,
            seconds / share - seconds, is_terminal_ ? "" : "\n");
  }

 private:
  using Clock = std::chrono::steady_clock;

  void Rewind() const {
    if (is_terminal_) std::fputs("\r\x1b[K", stderr);
  }

  const bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point next_ = start_ + std::chrono::seconds(1);
};

// Ends at the first skip, or failure other than a wrong value.
Reply SweepKernel(Backend& backend, const Kernel& kernel, const Case& c, const InputSpan& inputs) {
  SweepProgress progress;
  Reply all;
  for (uint64_t done = 0; done < inputs.count && all.verdict.kind == Kind::kPass;) {
    const InputSpan part = {inputs.first + done * inputs.step,
                            std::min(kInputsToARequest, inputs.count - done), inputs.step};
    Reply reply = backend.Run(kernel, c, {}, part);
    all.verdict = std::move(reply.verdict);
    all.accuracy.Add(reply.accuracy);
    if (all.verdict.failed()) {
      const std::vector<double> values = ValuesOf(c, part);
      all.verdict.detail.insert(
          0, fmt::format("among the inputs from {} to {}\n", FormatNumber(values.front()),
                         FormatNumber(values.back())));
    }
    progress.Update(kernel.name(), done += part.count, inputs.count);
  }
  return all;
}

void PrintAccuracy(const std::string& kernel, const Accuracy& accuracy) {
  PrintTo(stdout, "{} {}: {} inputs, {} outside the contract, {} unchecked{}\n",
          accuracy.wrong > 0 ? "MISMATCH" : "PASS", kernel, accuracy.inputs, accuracy.wrong,
          accuracy.unchecked,
          accuracy.worst.empty() && accuracy.unchecked < accuracy.inputs ? "; no error" : "");
  if (accuracy.worst.empty()) return;
  PrintTo(stdout, "  {:>10} {:>15} {:>15} {:>17}\n", "ulps", "input", "output", "exact");
  for (const InputError& e : accuracy.worst) {
    PrintTo(stdout, "  {:>#10.4g} {:>15} {:>15} {:>17.10g}{}\n", e.ulps, FormatNumber(e.input),
            FormatNumber(e.output), e.exact, e.is_wrong != 0 ? "  wrong" : "");
  }
}

}  // namespace

ExitCode SweepAccuracy(const Options& options) {
  Subject subject(options);
  const std::vector<Trial> trials = ReadTrials(options, subject);
  std::vector<std::pair<Case, InputSpan>> sweeps;
  for (const Trial& trial : trials) {
    const Case c = Sweepable(trial.c);
    sweeps.emplace_back(c, InputsBetween(c, options.min_input, options.max_input, options.step));
  }

  bool failed = false, ran = false;
  std::map<std::string, std::string> lapses;
  for (size_t i = 0; i < trials.size(); ++i) {
    const auto& [c, inputs] = sweeps[i];
    PrintTo(stdout, "{}\n", AbridgeCase(c));
    for (const Kernel* kernel : trials[i].kernels) {
      std::fflush(stdout);
      const auto [verdict, accuracy] = SweepKernel(subject.backend(), *kernel, c, inputs);
      failed |= verdict.failed() || accuracy.wrong > 0;
      ran |= verdict.kind == Kind::kPass;
      if (verdict.kind == Kind::kPass || accuracy.wrong > 0)
        PrintAccuracy(kernel->name(), accuracy);
      if (verdict.failed()) {
        PrintTo(stdout, "{}", DescribeFailure({kernel->name(), c, verdict}));
      } else if (verdict.kind == Kind::kSkip) {
        lapses[kernel->name()] = "it was skipped: " + verdict.summary;
        PrintTo(stdout, "SKIP {}: {}\n", kernel->name(), verdict.summary);
      } else if (accuracy.unchecked == accuracy.inputs) {
        lapses[kernel->name()] = "its contract leaves every input unchecked";
      }
    }
  }
  return failed ? kFindings : subject.JudgeCleanRun(ran, lapses);
}

}  // namespace lanefuzz
