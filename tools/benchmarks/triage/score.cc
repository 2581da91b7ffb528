#include "tools/benchmarks/triage/score.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "testers/text/case_line.h"
#include "testers/text/predicate_text.h"

namespace lanefuzz::bench {
namespace {

std::vector<const Finding*> PartsOf(const Finding& finding) {
  std::vector<const Finding*> parts = {&finding};
  for (const Finding& other : finding.also_in) parts.push_back(&other);
  return parts;
}

// The bug of each finding, or "" if its example has none. An example may fail by several bugs, so
// those with the least choice choose first.
std::vector<std::string> Attribute(const std::vector<Finding>& findings, const Truth& truth) {
  std::multimap<size_t, std::pair<size_t, std::set<std::string>>> by_choice;
  for (size_t i = 0; i < findings.size(); ++i) {
    const std::set<std::string> causes = truth.causes(findings[i].example);
    by_choice.insert({causes.size(), {i, causes}});
  }
  std::vector<std::string> bugs(findings.size());
  for (const auto& [count, entry] : by_choice) {
    const auto& [i, causes] = entry;
    const auto free = std::find_if(causes.begin(), causes.end(), [&](const std::string& bug) {
      return std::count(bugs.begin(), bugs.end(), bug) == 0;
    });
    if (count > 0) bugs[i] = free != causes.end() ? *free : *causes.begin();
  }
  return bugs;
}

void ScoreConditions(const Finding& finding, const std::string& bug,
                     const std::vector<FreshCase>& fresh, Score& score) {
  for (const Predicate& predicate : finding.scope.predicates) {
    for (const Condition& condition : predicate) {
      const auto against = std::find_if(fresh.begin(), fresh.end(), [&](const FreshCase& f) {
        return f.bugs.contains(bug) && !Matches({condition}, *f.c);
      });
      ++score.conditions;
      score.true_conditions += against == fresh.end() ? 1 : 0;
      if (against == fresh.end()) continue;
      score.remarks += fmt::format("  false of {}: {}, by {}\n", bug, FormatCondition(condition),
                                   AbridgeCase(*against->c));
    }
  }
}

}  // namespace

void Score::Add(const Score& other) {
  runs += other.runs, right_runs += other.right_runs;
  bugs += other.bugs, findings += other.findings;
  conditions += other.conditions, true_conditions += other.true_conditions;
  passing += other.passing, ruled_out += other.ruled_out;
}

Score ScoreRun(const std::vector<Finding>& findings, const Truth& truth) {
  Score score{.findings = static_cast<int>(findings.size())};
  const std::vector<std::string> bugs = Attribute(findings, truth);
  std::set<std::string> met = truth.met;
  std::map<const Operator*, std::vector<const Finding*>> by_operator;
  for (size_t i = 0; i < findings.size(); ++i) {
    if (!bugs[i].empty()) met.insert(bugs[i]);
    for (const Finding* part : PartsOf(findings[i])) {
      by_operator[part->example.c.op].push_back(part);
      if (!truth.causes(part->example).contains(bugs[i])) {
        score.remarks += fmt::format("  {}: {} on {}\n",
                                     bugs[i].empty() ? "of no known bug" : "not of " + bugs[i],
                                     AbridgeCase(part->example.c), part->example.kernel);
      }
    }
  }
  for (const std::string& bug : met) {
    if (const auto count = std::count(bugs.begin(), bugs.end(), bug); count != 1)
      score.remarks += fmt::format("  {} findings for {}\n", count, bug);
  }
  score.bugs = static_cast<int>(met.size());
  score.runs = met.empty() && findings.empty() ? 0 : 1;
  score.right_runs = score.remarks.empty() ? score.runs : 0;

  for (size_t i = 0; i < findings.size(); ++i) {
    for (const Finding* part : PartsOf(findings[i])) {
      if (bugs[i].empty()) continue;
      const std::vector<FreshCase> fresh = truth.fresh_cases(*part);
      ScoreConditions(*part, bugs[i], fresh, score);
    }
  }
  for (const auto& [op, parts] : by_operator) {
    for (const FreshCase& fresh : truth.fresh_cases(*parts[0])) {
      if (!fresh.bugs.empty()) continue;
      const auto admits = [&](const Finding* f) {
        return f->scope.predicates.empty() || f->scope.HasCase(*fresh.c);
      };
      ++score.passing;
      score.ruled_out += std::none_of(parts.begin(), parts.end(), admits) ? 1 : 0;
    }
  }
  return score;
}

}  // namespace lanefuzz::bench
