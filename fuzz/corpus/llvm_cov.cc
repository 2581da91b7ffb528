#include "fuzz/corpus/llvm_cov.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "fuzz/campaign/files.h"
#include "testers/worker/process.h"

namespace lanefuzz {
namespace fs = std::filesystem;
namespace {

using nlohmann::json;

// Returns all that the tool printed.
std::string RunTool(const std::vector<std::string>& arguments) {
  const Log log;
  const std::optional<int> status =
      Process({.arguments = arguments, .output = log.fd()}).Wait(std::chrono::minutes(10));
  if (status != 0) {
    throw std::runtime_error(fmt::format("{} {}\n{}", arguments[0],
                                         status ? DescribeStatus(*status) : "hung", log.Tail()));
  }
  return log.Tail(INT32_MAX);
}

Share ShareOf(const json& summary) { return {summary.at("covered"), summary.at("count")}; }

// A segment lasts until the next, and is: line, column, count, has a count, starts a region, is a
// gap. As in llvm-cov, a line ran if the segment that reaches into it did, or one that it starts.
std::vector<int> LinesNeverRun(const json& segments) {
  std::map<int, bool> ran;
  for (size_t i = 0; i + 1 < segments.size(); ++i) {
    const json& segment = segments[i];
    if (segment[3] == false) continue;
    const int first = segment[0], last = segments[i + 1][0];
    const bool starts = segment[4] == true && segment[5] == false;
    for (int line = starts ? first : first + 1; line <= last; ++line) ran[line] |= segment[2] != 0;
  }
  std::vector<int> lines;
  for (const auto& [line, did] : ran) {
    if (!did) lines.push_back(line);
  }
  return lines;
}

FileCoverage ParseFile(const json& file) {
  FileCoverage coverage{fs::path(file.at("filename").get<std::string>()).lexically_normal(),
                        ShareOf(file.at("summary").at("lines")),
                        ShareOf(file.at("summary").at("branches"))};
  for (const int line : LinesNeverRun(file.at("segments")))
    coverage.missed.emplace(line, 1, "never run");
  // A branch is: its first line and column, its last, and its counts of true and of false. It is
  // listed once for each instance of a template.
  std::map<std::array<int, 4>, std::pair<bool, bool>> taken;
  for (const json& branch : file.at("branches")) {
    auto& [when_true, when_false] = taken[{branch[0], branch[1], branch[2], branch[3]}];
    when_true |= branch[4] != 0;
    when_false |= branch[5] != 0;
  }
  for (const auto& [place, ways] : taken) {
    if (ways.first != ways.second)
      coverage.missed.emplace(place[0], place[1], ways.first ? "never false" : "never true");
  }
  return coverage;
}

// Rounded down, so that what misses a goal does not seem to meet it.
std::string FormatShare(const Share& share) {
  if (share.count == 0) return "-";
  return fmt::format("{}/{} {:>5.1f}%", share.covered, share.count,
                     static_cast<double>(1000 * share.covered / share.count) / 10);  // NOLINT
}

}  // namespace

double Share::Percent() const {
  return count == 0 ? 100 : 100.0 * static_cast<double>(covered) / static_cast<double>(count);
}

std::vector<FileCoverage> MeasureCoverage(const fs::path& binary, const fs::path& profiles) {
  const std::string merged = profiles / ".merged";
  std::vector<std::string> merge = {"llvm-profdata-19", "merge", "-o", merged};
  for (const fs::path& file : FilesBelow(profiles)) merge.push_back(file);
  RunTool(merge);
  // Warnings may come before the one line of JSON.
  const std::string output =
      RunTool({"llvm-cov-19", "export", "-skip-functions", "-skip-expansions", "-instr-profile",
               merged, fs::absolute(binary)});
  return ParseCoverage(output.substr(output.find('{')));
}

std::vector<FileCoverage> ParseCoverage(std::string_view text) {
  const json exported = json::parse(text);
  std::vector<FileCoverage> files;
  for (const json& file : exported.at("data").at(0).at("files")) files.push_back(ParseFile(file));
  return files;
}

FileCoverage Total(const std::vector<FileCoverage>& files) {
  FileCoverage total{"total"};
  for (const FileCoverage& file : files) {
    for (const auto share : {&FileCoverage::lines, &FileCoverage::branches}) {
      (total.*share).covered += (file.*share).covered;
      (total.*share).count += (file.*share).count;
    }
  }
  return total;
}

std::string CoverageTable(std::vector<FileCoverage> files) {
  files.push_back(Total(files));
  size_t width = 0;
  for (const FileCoverage& file : files) width = std::max(width, file.name.size());
  const auto row = [&](std::string_view name, std::string_view lines, std::string_view branches) {
    return fmt::format("{:<{}} {:>18} {:>18}\n", name, width, lines, branches);
  };
  std::string text = row("file", "lines", "branches");
  for (const FileCoverage& file : files)
    text += row(file.name, FormatShare(file.lines), FormatShare(file.branches));
  return text;
}

std::string MissedPlaces(const std::vector<FileCoverage>& files) {
  std::string text;
  for (const FileCoverage& file : files) {
    for (const auto& [line, column, what] : file.missed)
      text += fmt::format("{}:{}:{}: {}\n", file.name, line, column, what);
  }
  return text;
}

}  // namespace lanefuzz
