#include "tools/benchmarks/processor_time.h"

#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "testers/text/words.h"

namespace lanefuzz::bench {
namespace {

struct Child {
  pid_t id;
  double seconds;  // its own, and those of the children that it has waited for
};

std::multimap<pid_t, Child> ChildrenByParent() {
  constexpr size_t kParent = 1, kChildrensUser = 13, kChildrensSystem = 14;  // after the name
  std::multimap<pid_t, Child> children;
  for (const std::filesystem::path& folder : std::filesystem::directory_iterator("/proc")) {
    const pid_t id = std::atoi(folder.filename().c_str());
    std::string status;
    clockid_t clock = 0;
    timespec own{};
    if (id == 0 || !std::getline(std::ifstream(folder / "stat"), status) ||
        clock_getcpuclockid(id, &clock) != 0 || clock_gettime(clock, &own) != 0)
      continue;  // it has just ended
    const auto words = Words(std::string_view(status).substr(status.rfind(')') + 1));
    const auto number = [&](size_t i) { return std::stod(std::string(words.at(i))); };
    const double waited =
        (number(kChildrensUser) + number(kChildrensSystem)) / sysconf(_SC_CLK_TCK);
    children.emplace(number(kParent), Child{id, own.tv_sec + own.tv_nsec * 1e-9 + waited});
  }
  return children;
}

double WithDescendants(const Child& process, const std::multimap<pid_t, Child>& children) {
  double seconds = process.seconds;
  for (auto [at, end] = children.equal_range(process.id); at != end; ++at)
    seconds += WithDescendants(at->second, children);
  return seconds;
}

}  // namespace

double ProcessorTimeOfTree(pid_t root) {
  const std::multimap<pid_t, Child> children = ChildrenByParent();
  for (const auto& [parent, child] : children) {
    if (child.id == root) return WithDescendants(child, children);
  }
  return 0;
}

}  // namespace lanefuzz::bench
