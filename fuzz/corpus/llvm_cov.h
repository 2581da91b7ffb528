// Line and branch coverage, from llvm-cov.
#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace lanefuzz {

struct Share {
  uint64_t covered = 0, count = 0;

  double Percent() const;  // 100 of nothing
};

struct FileCoverage {
  std::string name;
  Share lines, branches;
  // The line, the column, and "never run", "never true" or "never false".
  std::set<std::tuple<int, int, std::string_view>> missed;
};

// Runs llvm-profdata and llvm-cov on the raw profiles in a folder, where it also keeps their work.
std::vector<FileCoverage> MeasureCoverage(const std::filesystem::path& binary,
                                          const std::filesystem::path& profiles);

// The output of `llvm-cov export`.
std::vector<FileCoverage> ParseCoverage(std::string_view json);

FileCoverage Total(const std::vector<FileCoverage>& files);

// A row for each file, and last their total.
std::string CoverageTable(std::vector<FileCoverage> files);

// A line of the form FILE:LINE:COLUMN: WHAT for each place that was missed.
std::string MissedPlaces(const std::vector<FileCoverage>& files);

}  // namespace lanefuzz
