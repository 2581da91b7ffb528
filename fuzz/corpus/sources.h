#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "testers/case/operator.h"

namespace lanefuzz {

// What some corpora hold for one operator.
struct Holdings {
  std::set<std::string> inputs;  // an engine's
  std::vector<Case> cases;
};

// Reads campaigns' folders, files of case lines, and folders that hold such files (*.txt) or a
// folder of inputs for each operator. With `raw`, every file is an input of that operator instead.
// Throws BadInput if a source is missing or malformed, or holds nothing.
std::map<const Operator*, Holdings> ReadSources(const std::vector<std::filesystem::path>& sources,
                                                const Operator* raw = nullptr);

}  // namespace lanefuzz
