// Runs programs, and several things at a time.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace lanefuzz::bench {

struct Outcome {
  int status;  // from waitpid; that of SIGKILL if it ran out of time
  std::string output;

  // Throws std::runtime_error, with the output, unless the program succeeded.
  const std::string& Checked() const;
};

Outcome Run(const std::vector<std::string>& arguments,
            std::chrono::seconds patience = std::chrono::hours(1));

// Calls work(0) to work(count - 1). After one has thrown, no more are begun.
void InParallel(size_t count, int jobs, const std::function<void(size_t)>& work);

class Stopwatch {
 public:
  double Seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace lanefuzz::bench
