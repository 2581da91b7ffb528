#include "tools/benchmarks/population.h"

#include <fmt/format.h>

#include <algorithm>

#include "testers/case/random.h"
#include "testers/text/words.h"
#include "tools/benchmarks/mutation.h"

namespace lanefuzz::bench {
namespace {

constexpr size_t kMutantsPerLine = 3;  // and as many fresh ones

// Hashes of the text make each choice, so that an edit elsewhere leaves it as it is.
Mutant Place(const Line& line, const std::string& mutation,
             const std::vector<const Subject*>& users, bool is_fresh) {
  const auto& [file, index] = line;
  const auto name = [&](const Subject* s) {
    return fmt::format("{} {}: {}", s->name, std::filesystem::path(file).filename().string(),
                       Trimmed(mutation.substr(0, mutation.find("//"))));
  };
  const Subject* subject =
      std::ranges::min(users, {}, [&](const Subject* s) { return Hash(name(s)); });
  Edits edits = subject->edits;
  const std::string text = edits.contains(file) ? edits.at(file) : ReadFile(file);
  std::vector<std::string_view> lines = Split(text, '\n');
  lines[index] = mutation;
  edits[file] = fmt::format("{}", fmt::join(lines, "\n"));
  return {name(subject), subject, edits, is_fresh};
}

void AddMutants(const Line& line, const std::vector<const Subject*>& users,
                std::vector<Mutant>& mutants) {
  const std::string text = ReadFile(line.first);
  std::vector<std::string> mutations = Mutations(Split(text, '\n')[line.second]);
  std::ranges::sort(mutations, {}, [](const std::string& m) { return Hash(Trimmed(m)); });
  std::vector<const Subject*> classic;
  std::ranges::copy_if(users, std::back_inserter(classic), [&](const Subject* s) {
    return s->is_classic && s->unit != line.first && line.first.starts_with("kernels/builtin/");
  });
  const size_t tuned = classic.empty() ? 0 : kMutantsPerLine;
  for (size_t i = 0; i < std::min(mutations.size(), tuned + kMutantsPerLine); ++i)
    mutants.push_back(Place(line, mutations[i], i < tuned ? classic : users, i >= tuned));
}

}  // namespace

std::vector<Mutant> MutantsOf(const std::vector<Subject>& subjects) {
  std::map<Line, std::vector<const Subject*>> users;
  for (const Subject& subject : subjects) {
    for (const Line& line : subject.code) users[line].push_back(&subject);
  }
  std::vector<Mutant> mutants;
  for (const auto& [line, candidates] : users) AddMutants(line, candidates, mutants);
  return mutants;
}

}  // namespace lanefuzz::bench
