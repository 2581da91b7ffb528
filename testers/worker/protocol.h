// What a supervisor and its worker say to each other. Both come from one build, so it has no
// versions.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "testers/check/accuracy.h"
#include "testers/check/kernel.h"
#include "testers/check/sentinel.h"
#include "testers/check/verdict.h"

namespace lanefuzz {

// The worker's first message.
struct Greeting {
  std::string error;  // why the plug-in cannot be used
  std::string library;
  std::string declarations;           // of its own operators and formats
  std::vector<std::string> variants;  // that are to have workers too
  std::vector<KernelDeclaration> kernels;
  bool starts_threads = false;  // as it loads, so it would not survive a fork
};

struct CheckOptions {
  // For a small case; it grows with the work.
  int64_t patience_ms = kDefaultPatience.count();
  // In a process that has run nothing before, and with symbols in the report.
  bool thorough = false;
  // For experiments, which are many: with buffers that end at their guard pages, and not also with
  // those that start there; and with no fresh process after a stray write.
  bool one_placement = false, keeps_process = false;
  // While the case passes, it is run again with `seed` 1, 2 and so on, this many times in all.
  int seeds = 1;

  std::chrono::milliseconds PatienceFor(const Case& c) const;
  // The last of those verdicts. A pass is weak only if all were.
  Verdict UnderSeeds(Case c, const std::function<Verdict(const Case&)>& check) const;
};

// With no kernel, it asks for a fresh process.
struct Request {
  std::string kernel;
  std::string case_line;
  CheckOptions options;
  InputSpan swept;  // if there are any, they take the place of the case's own
};

struct Reply {
  Verdict verdict;
  Accuracy accuracy;  // over the inputs that were swept
};

// For a fuzz target, which leaves its verdict in shared memory.
std::string PackVerdict(const Verdict& verdict);
Verdict UnpackVerdict(std::string_view text);

// Sending throws std::system_error if the other side has gone. Receiving then gives nothing, as it
// does after `timeout`, unless that is negative.
template <typename Message>
void Send(int fd, const Message& message);
template <typename Message>
std::optional<Message> Receive(int fd,
                               std::chrono::milliseconds timeout = std::chrono::milliseconds(-1));

}  // namespace lanefuzz
