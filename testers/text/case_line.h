// Cases as lines of text, such as `max_pool type=s8 input=4x4 kernel=2x2 then batch=2`.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "testers/case/case.h"

namespace lanefuzz {

// Leaves out defaults, and in a later set-up what has not changed. ParseCase gives the case back.
std::string FormatCase(const Case& c);

// Throws BadInput unless the line is a valid case. Nothing is repaired.
Case ParseCase(std::string_view line);

// A file of case lines. Throws BadInput, naming the line.
std::vector<Case> ReadCases(const std::filesystem::path& path);

}  // namespace lanefuzz
