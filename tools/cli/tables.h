// The tables of tools/toolchain/architectures.bzl and kernels/adapters/backends.bzl, which say what
// each member means. The build writes them out as C++.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace lanefuzz {

struct ArchitectureRow {
  std::string emulator;
  std::vector<std::pair<std::string, std::string>> variants;
};

struct BackendRow {
  std::vector<std::string> architectures;
  std::vector<std::string> suites;
  std::map<std::string, std::vector<std::string>> suites_on;  // each architecture
  std::string library;                                        // the first of its libraries
};

extern const std::map<std::string, ArchitectureRow> kArchitectures;
extern const std::map<std::string, BackendRow> kBackends;
extern const std::vector<std::string> kSuites;
extern const std::string kPlainArchitecture;
// The one that this program was built for.
extern const std::string kHostArchitecture;

template <typename Row>
std::vector<std::string> NamesIn(const std::map<std::string, Row>& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& [name, row] : table) names.push_back(name);
  return names;
}

}  // namespace lanefuzz
