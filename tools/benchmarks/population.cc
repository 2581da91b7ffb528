#include "tools/benchmarks/population.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "testers/case/random.h"
#include "testers/text/words.h"
#include "tools/benchmarks/mutation.h"
#include "tools/benchmarks/run.h"

namespace lanefuzz::bench {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kBuiltin = "kernels/builtin/";
constexpr size_t kMutantsPerLine = 3;

using Line = std::pair<std::string, size_t>;  // a file, and an index

struct Row {
  std::string name, unit;
  Edits edits;
  std::set<Line> code;  // the lines that it has instructions from
};

std::string_view Between(std::string_view text, std::string_view open, std::string_view close) {
  text.remove_prefix(text.find(open) + open.size());
  return text.substr(0, text.find(close));
}

bool IsRow(std::string_view line) { return Trimmed(line).starts_with("{LF_TYPE_"); }

// With no row but the one at `kept`.
std::string WithoutRows(std::vector<std::string_view> lines, size_t kept = SIZE_MAX) {
  for (size_t i = 0; i < lines.size(); ++i) {
    if (IsRow(lines[i]) && i != kept) lines[i] = "";
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

void AddRows(const std::string& unit, std::vector<Row>& rows) {
  const std::string text = ReadFile(unit);
  const std::vector<std::string_view> lines = Split(text, '\n');
  std::string_view table;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].starts_with("constinit")) table = Between(lines[i], "> k", " ");
    if (!IsRow(lines[i])) continue;
    const bool gemmlowp = lines[i].find("GEMMLOWP") != std::string_view::npos;
    rows.push_back({fmt::format("{}-{}{}-{}", Lowercase(Between(lines[i], "LF_TYPE_", ",")), table,
                                gemmlowp ? "Gemmlowp" : "", Between(unit, kBuiltin, "/")),
                    unit,
                    {{unit, WithoutRows(lines, i)}}});
  }
}

// From the directives `.file NUMBER "DIRECTORY" "NAME"` and `.loc NUMBER LINE`.
std::set<Line> LinesIn(const std::string& listing, const std::string& unit) {
  std::map<std::string_view, std::string> files;
  std::set<Line> lines;
  for (const std::string_view line : Split(listing, '\n')) {
    const std::vector<std::string_view> words = Words(line);
    if (words.size() < 3) continue;
    if (words[0] == ".file") {
      const std::vector<std::string_view> quoted = Split(line, '"');
      if (quoted.size() < 5) continue;
      const std::string path = fs::path(quoted[1]) / quoted[3];
      if (const size_t at = path.rfind(kBuiltin); at != std::string::npos)
        files[words[1]] = path.substr(at);
    }
    if (words[0] == ".loc" && files.contains(words[1]) && files[words[1]] != unit &&
        words[2] != "0")
      lines.emplace(files[words[1]], std::stoul(std::string(words[2])) - 1);
  }
  return lines;
}

// Hashes of the text make each choice, so that an edit elsewhere leaves it as it is.
void AddMutants(const Line& line, const std::vector<const Row*>& rows,
                std::vector<Mutant>& mutants) {
  const std::string text = ReadFile(line.first);
  std::vector<std::string_view> lines = Split(text, '\n');
  std::vector<std::string> mutations = Mutations(lines[line.second]);
  std::sort(mutations.begin(), mutations.end(),
            [](const auto& a, const auto& b) { return Hash(Trimmed(a)) < Hash(Trimmed(b)); });
  mutations.resize(std::min(mutations.size(), kMutantsPerLine));
  for (const std::string& mutation : mutations) {
    const auto name = [&](const Row* row) {
      return fmt::format("{} {}: {}", row->name, fs::path(line.first).filename().string(),
                         Trimmed(mutation.substr(0, mutation.find("//"))));
    };
    const Row* row = *std::min_element(rows.begin(), rows.end(), [&](const Row* a, const Row* b) {
      return Hash(name(a)) < Hash(name(b));
    });
    lines[line.second] = mutation;
    mutants.push_back({name(row), row->unit, row->edits, row->edits});
    mutants.back().mutated[line.first] = fmt::format("{}", fmt::join(lines, "\n"));
  }
}

}  // namespace

Population::Population(const Workshop& workshop, int jobs) {
  std::vector<Row> rows;
  std::vector<std::string> tables;
  for (const std::string& unit : workshop.Units()) {
    if (!MatchesGlob("kernels/builtin/*/*.cc", unit)) continue;
    tables.push_back(unit);
    empty_tables[unit];
    if (Between(unit, kBuiltin, "/") != "scalar") AddRows(unit, rows);
  }
  InParallel(tables.size(), jobs, [&](size_t i) {
    const std::string& unit = tables[i];
    empty_tables.at(unit) =
        workshop.Compile(unit, {{unit, WithoutRows(Split(ReadFile(unit), '\n'))}}).value();
  });
  InParallel(rows.size(), jobs, [&](size_t i) {
    Row& row = rows[i];
    row.code = LinesIn(ReadFile(workshop.Compile(row.unit, row.edits, Workshop::kListing).value()),
                       row.unit);
  });

  std::map<Line, std::vector<const Row*>> users;
  for (const Row& row : rows) {
    for (const Line& line : row.code) users[line].push_back(&row);
  }
  for (const auto& [line, candidates] : users) AddMutants(line, candidates, mutants);
}

}  // namespace lanefuzz::bench
