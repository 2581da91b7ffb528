// Builds plug-ins as a user would, and runs the real program on them.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <string>

// NOLINTBEGIN(performance-inefficient-string-concatenation)
namespace own_kernels {

namespace fs = std::filesystem;
using nlohmann::json;
using std::string;

// Commands run in a scratch folder, whose name has a space. $R is the checkout.
inline const fs::path kScratch = fs::path(testing::TempDir()) / "own kernels";

inline FILE* Start(const string& command) {
  fs::create_directories(kScratch);
  const string script = R"(R=$PWD; cd "$TEST_TMPDIR/own kernels"; : >known_bugs.txt; exec 2>&1
      export LANEFUZZ_BUILT="$R" LANEFUZZ_CORPUS=.
      lanefuzz() { "$R/tools/cli/lanefuzz" "$@"; }
      )";
  return popen((script + command).c_str(), "r");
}

inline string Finish(FILE* pipe, int status, const string& words) {
  string output;
  for (int c = 0; (c = std::fgetc(pipe)) != EOF;) output += static_cast<char>(c);
  const int ended = pclose(pipe);
  EXPECT_EQ(ended, W_EXITCODE(status, 0)) << output;
  EXPECT_NE(output.find(words), string::npos) << output << "lacks: " << words;
  return output;
}

inline string Expect(int status, const string& command, const string& words = "") {
  SCOPED_TRACE(command);
  return Finish(Start(command), status, words);
}

// The command that builds my.so, and `&&`.
inline string Build(const string& compiler, const string& arguments) {
  return compiler + R"( -shared -fPIC -Wall -Wextra -Werror -I"$R/kernels/api" -o my.so )" +
         arguments + " && ";
}
inline string Fixture(const string& name) {
  return R"("$R"/tools/tests/own_kernels/)" + name + ".c ";
}
inline string Example(const string& name) {
  return R"(-O2 -std=c99 -pedantic "$R"/docs/examples/)" + name + "*.c ";
}

inline string Fuzz(int runs, const string& more = "") {
  return "rm -rf out && lanefuzz fuzz --plugin my.so --out out --seed 1 --jobs 1 --runs " +
         std::to_string(runs) + " " + more;
}
inline json Report() { return json::parse(std::ifstream(kScratch / "out/report.json")); }
inline const string kList = "lanefuzz list --plugin my.so";

inline string Contents(const fs::path& path) {
  std::ifstream file(path);
  return {std::istreambuf_iterator<char>(file), {}};
}

}  // namespace own_kernels
// NOLINTEND(performance-inefficient-string-concatenation)
