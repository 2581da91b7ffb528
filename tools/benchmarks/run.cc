#include "tools/benchmarks/run.h"

#include <fmt/core.h>

#include <atomic>
#include <future>
#include <stdexcept>

#include "testers/worker/process.h"

namespace lanefuzz::bench {

const std::string& Outcome::Checked() const {
  if (status == 0) return output;
  throw std::runtime_error(fmt::format("a program {}:\n{}", DescribeStatus(status), output));
}

Outcome Run(const std::vector<std::string>& arguments, std::chrono::seconds patience) {
  const Log log;
  const int status =
      Process({.arguments = arguments, .output = log.fd()}).Wait(patience).value_or(SIGKILL);
  return {status, log.Tail()};
}

void InParallel(size_t count, int jobs, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> threads(jobs);
  for (std::future<void>& thread : threads) {
    thread = std::async(std::launch::async, [&] {
      try {
        for (size_t i = next++; i < count; i = next++) work(i);
      } catch (...) {
        next = count;
        throw;
      }
    });
  }
  for (std::future<void>& thread : threads) thread.get();
}

}  // namespace lanefuzz::bench
