// Runs the real `lanefuzz` in a scratch folder.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fuzz/report/report.h"
#include "testers/worker/process.h"
#include "testers/worker/temporary_folder.h"

namespace lanefuzz {

using Strings = std::vector<std::string>;

Strings operator+(Strings a, const Strings& b);
testing::AssertionResult Contains(const std::string& text, const std::string& part);

struct Result {
  int code;  // negative for a signal
  std::string out, err;
};
testing::AssertionResult Exits(int code, const Result& result);

// Polls for far longer than any machine should need.
bool Eventually(const std::function<bool()>& condition);

class ProgramTest : public testing::Test {
 protected:
  ProgramTest();
  ~ProgramTest() override;

  // A file of the build, by its path in the checkout.
  static std::string Built(const std::string& path);
  // The options that choose some of the faulty kernels.
  static Strings Faulty(const std::string& glob, const std::string& engine = "libfuzzer");

  // Programs start in the scratch folder.
  std::filesystem::path Path(const std::string& name) const { return scratch_ / name; }
  void Write(const std::string& name, const std::string& content) const;

  // `command` may start with NAME=value.
  std::unique_ptr<Process> StartProgram(const Strings& command) const;
  std::unique_ptr<Process> Start(const Strings& arguments, const Strings& variables = {}) const;
  Result Finish(Process& process) const;
  Result Run(const Strings& arguments, const Strings& variables = {}) const;

  Report ReadReport(const std::string& folder = "out") const;
  // The names of the living processes that this test has started, however indirectly.
  Strings Descendants() const;

 private:
  const TemporaryFolder temporary_;
  const std::filesystem::path scratch_ = temporary_.path() / "a folder, awkwardly named";
};

// Its parameter is an engine.
class EngineTest : public ProgramTest, public testing::WithParamInterface<std::string> {
 protected:
  static Strings Fuzz(const std::string& glob, const std::string& runs,
                      const std::string& folder = "out", const std::string& jobs = "1");
};
inline const auto kEngines = testing::Values("libfuzzer", "afl");
inline std::string EngineName(const testing::TestParamInfo<std::string>& info) {
  return info.param;
}

}  // namespace lanefuzz
