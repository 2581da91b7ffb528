#include "tools/tests/program.h"

#include <sys/wait.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "fuzz/campaign/files.h"
#include "fuzz/report/json.h"
#include "testers/text/words.h"

namespace lanefuzz {
namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr auto kLongestWait = 120s;

Strings operator+(Strings a, const Strings& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

testing::AssertionResult Contains(const std::string& text, const std::string& part) {
  return testing::AssertionResult(text.find(part) != std::string::npos) << "in:\n" << text;
}

testing::AssertionResult Exits(int code, const Result& result) {
  return testing::AssertionResult(result.code == code) << "exit " << result.code << "\n"
                                                       << result.out << result.err;
}

bool Eventually(const std::function<bool()>& condition) {
  using Clock = std::chrono::steady_clock;
  for (const auto end = Clock::now() + kLongestWait; Clock::now() < end;) {
    if (condition()) return true;
    std::this_thread::sleep_for(10ms);
  }
  return false;
}

ProgramTest::ProgramTest() { Write("corpus/known_bugs.txt", ""); }

ProgramTest::~ProgramTest() {
  EXPECT_TRUE(Eventually([&] { return Descendants().empty(); }))
      << testing::PrintToString(Descendants()) << " were left running";
}

std::string ProgramTest::Built(const std::string& path) { return fs::absolute(path); }

Strings ProgramTest::Faulty(const std::string& glob, const std::string& engine) {
  return {"--plugin", Built("tools/tests/faulty." + engine + ".so"), "--kernel", glob};
}

void ProgramTest::Write(const std::string& name, const std::string& content) const {
  fs::create_directories(Path(name).parent_path());
  WriteFile(Path(name), content);
}

std::unique_ptr<Process> ProgramTest::StartProgram(const Strings& command) const {
  return std::make_unique<Process>(Command{
      Strings{"sh", "-c", R"(cd "$SCRATCH" && exec env "$@" >stdout 2>stderr)", "sh"} + command,
      {"SCRATCH=" + scratch_.string(), "LANEFUZZ_BUILT=" + Built("."), "LANEFUZZ_CORPUS=corpus",
       "LANEFUZZ_PROGRAM=lanefuzz"}});
}

std::unique_ptr<Process> ProgramTest::Start(const Strings& arguments,
                                            const Strings& variables) const {
  const auto option = std::find(arguments.begin(), arguments.end(), "--kernel");
  const std::string kernels = "FAULTY_KERNELS=" + (option != arguments.end() ? option[1] : "*");
  return StartProgram(variables + Strings{kernels, Built("tools/cli/lanefuzz")} + arguments);
}

Result ProgramTest::Finish(Process& process) const {
  const int status = process.Wait(kLongestWait).value_or(SIGALRM);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), ReadFile(Path("stdout")),
          ReadFile(Path("stderr"))};
}

Result ProgramTest::Run(const Strings& arguments, const Strings& variables) const {
  return Finish(*Start(arguments, variables));
}

Report ProgramTest::ReadReport(const std::string& folder) const {
  const fs::path file = Path(folder) / "report.json";
  return fs::exists(file) ? ReportFromJson(ReadFile(file)) : Report{};
}

Strings ProgramTest::Descendants() const {
  Strings names;
  for (const fs::path& process : fs::directory_iterator("/proc")) {
    std::ifstream environment(process / "environ");
    for (std::string variable; std::getline(environment, variable, '\0');) {
      if (variable == "SCRATCH=" + scratch_.string())
        std::ifstream(process / "comm") >> names.emplace_back();
    }
  }
  return names;
}

Strings EngineTest::Fuzz(const std::string& glob, const std::string& runs,
                         const std::string& folder, const std::string& jobs) {
  return Strings{"fuzz", "--engine", GetParam(), "--runs", runs,  "--seed",
                 "1",    "--jobs",   jobs,       "--out",  folder} +
         Faulty(glob, GetParam());
}

}  // namespace lanefuzz
