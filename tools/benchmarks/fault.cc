#include "tools/benchmarks/fault.h"

#include "testers/case/bad_input.h"
#include "testers/operators/registry.h"
#include "testers/text/words.h"

namespace lanefuzz::bench {

std::vector<Fault> ParseFaults(std::string_view text, const std::filesystem::path& checkout) {
  std::vector<Fault> faults;
  std::string kind, arch, file, old;
  ForEachLine(text, "faults", [&](std::string_view line) {
    const std::vector<std::string_view> words = Words(line);
    const std::string_view key = words[0], rest = Trimmed(Trimmed(line).substr(key.size()));
    if (key == "kind") {
      kind = rest;
    } else if (key == "arch") {
      arch = rest;
    } else if (key == "fault" && (words.size() == 4 || words.size() == 5)) {
      file = fmt::format("kernels/{}", words[3]);
      faults.push_back({std::string(words[1]), kind, std::string(FindOperator(words[2]).name),
                        fmt::format("kernels/{}", words.back()),
                        Edits{{file, ReadFile(checkout / file)}}, arch});
    } else if (key == "-" && !faults.empty() && old.empty()) {
      old = rest;
    } else if (key == "+" && !old.empty()) {
      std::string& source = faults.back().edits[file];
      const size_t at = source.find(old);
      if (at == std::string::npos || at != source.rfind(old))
        throw BadInput("{} must hold {} exactly once", file, Quoted(old));
      source.replace(at, std::exchange(old, "").size(), rest);
    } else {
      throw BadInput(
          "expected `kind KIND`, `arch NAME`, `fault NAME OP FILE [UNIT]`, or a `-` and then a "
          "`+`");
    }
  });
  return faults;
}

std::vector<Fault> FaultsOf(const std::filesystem::path& checkout) {
  return ParseFaults(ReadFile(checkout / "tools/benchmarks/faults.txt"), checkout);
}

void Plant(const Fault& fault, const Workshop& workshop, const std::filesystem::path& plugin) {
  const auto object = workshop.Compile(fault.unit, fault.edits);
  if (!object) throw BadInput("the fault {} does not compile", fault.name);
  workshop.Link({{fault.unit, *object}}, plugin);
}

}  // namespace lanefuzz::bench
