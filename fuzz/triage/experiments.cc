#include "fuzz/triage/experiments.h"

#include <algorithm>

#include "fuzz/triage/trials.h"

namespace lanefuzz {
namespace {

constexpr size_t kMostVaried = 8;  // of the shrunk cases of one finding: the first and the latest

class Experimenter {
 public:
  Experimenter(Judge& judge, const Failure& basis, std::span<const Failure> shrunk,
               std::span<const Scope> others, Evidence& evidence)
      : trials_(judge, basis, others), basis_(basis), shrunk_(shrunk), evidence_(evidence) {
    trials_.Expect(shrunk);
    trials_.AdaptToData(basis.c);
    evidence_.around.emplace_back().failing.emplace_back(basis);
  }

  void Run() {
    const Case& c = basis_.c;
    Try(Rearrangements(c));
    for (const Field& field : c.op->fields) {
      const size_t setups = !IsVaried(field)              ? 0
                            : field.Has(Field::kPerSetup) ? c.setups.size()
                                                          : 1;
      for (size_t i = 0; i < setups; ++i) {
        for (int slot = 0; slot < field.Slots(); ++slot) {
          // Most slots do not matter, and a few values show that.
          const std::vector<Case> few =
              VarySlot(c, trials_.kernel().domain, i, {&field, slot}, false);
          bool matters = Try(few);
          if (!trials_.is_costly() &&
              (matters || field.Get(c.setups[i], slot) != field.Default(slot))) {
            std::vector<Case> rest = VarySlot(c, trials_.kernel().domain, i, {&field, slot}, true);
            for (const Case& tried : few) std::erase(rest, tried);
            matters |= Try(rest);
          }
          if (matters) evidence_.around.back().involved.insert(&field);
        }
      }
    }
  }

 private:
  // Returns whether any passed.
  bool Try(const std::vector<Case>& cases) {
    auto& [failing, passing, involved] = evidence_.around.back();
    const size_t before = passing.size();
    for (const Case& c : cases) {
      if (!trials_.Affords(c)) continue;
      const Failure trial = trials_.Run(c);
      if (trials_.Clears(trial.verdict)) passing.emplace_back(trial);
      if (!trial.verdict.failed()) continue;
      evidence_.failures.push_back(trial);
      const bool is_early =
          trial.verdict.setup < basis_.verdict.setup && c.setups.size() == basis_.c.setups.size();
      const auto alike = [&](const Failure& basis) { return LookAlike(basis, trial); };
      if (!is_early && std::any_of(shrunk_.begin(), shrunk_.end(), alike))
        failing.emplace_back(trial);
    }
    return passing.size() > before;
  }

  Trials trials_;
  const Failure& basis_;
  std::span<const Failure> shrunk_;
  Evidence& evidence_;
};

void AddOnce(std::vector<std::string>& names, const std::string& name) {
  if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
}

}  // namespace

TermValues::TermValues(const Failure& trial) : terms_(trial.c.op->terms.data()) {
  const Facts facts(trial.c,
                    trial.verdict.failed() ? trial.verdict.setup : trial.c.setups.size() - 1);
  values_ = std::make_shared<double[]>(trial.c.op->terms.size());
  for (const Term& term : trial.c.op->terms) values_[&term - terms_] = facts[term];
}

void TermValues::Transpose(const std::vector<TermValues*>& all, size_t terms) {
  const auto table = std::make_shared<double[]>(all.size() * terms);
  for (size_t row = 0; row < all.size(); ++row) {
    TermValues& own = *all[row];
    for (size_t t = 0; t < terms; ++t) table[t * all.size() + row] = own[own.terms_[t]];
    own.values_ = std::shared_ptr<double[]>(table, &table[row]);
    own.step_ = std::ssize(all);
  }
}

bool LookAlike(const Failure& a, const Failure& b) {
  const Symptom &x = a.verdict.symptom, &y = b.verdict.symptom;
  // One stray pointer faults at many instructions, but an assertion is known by its place.
  const bool both_assert = a.kernel == b.kernel && !x.message.empty() && !y.message.empty();
  return a.verdict.kind == b.verdict.kind && x.buffer == y.buffer && x.side == y.side &&
         x.value == y.value && x.error == y.error && x.call == y.call &&
         x.registers == y.registers && (!both_assert || x.site == y.site);
}

Evidence Experiment(Judge& judge, std::span<const Failure> shrunk, std::span<const Scope> others) {
  Evidence evidence;
  for (size_t i = 0; i < shrunk.size(); ++i) {
    evidence.shrunk.emplace_back(shrunk[i]);
    if (i == 0 || i + kMostVaried > shrunk.size())
      Experimenter(judge, shrunk[i], shrunk, others, evidence).Run();
  }
  return evidence;
}

void TrySiblings(Judge& judge, std::span<const Scope> others, Finding& finding) {
  std::vector<std::string>& fails_on = finding.scope.kernels;
  for (const Failure& basis : finding.bases) {
    AddOnce(fails_on, basis.kernel);
    Trials trials(judge, basis, others);
    trials.AdaptToData(basis.c);
    trials.Expect(finding.bases);
    for (const Kernel& sibling : judge.kernels()) {
      if (sibling.op != basis.c.op || finding.scope.HasKernel(sibling.name())) continue;
      const Kind kind = trials.Run(sibling, Retyped(basis.c, sibling)).verdict.kind;
      if (finding.scope.kinds.Has(kind)) AddOnce(fails_on, sibling.name());
      if (kind == Kind::kPass) AddOnce(finding.passes_on, sibling.name());
    }
  }
  for (const std::string& name : fails_on) std::erase(finding.passes_on, name);
}

}  // namespace lanefuzz
