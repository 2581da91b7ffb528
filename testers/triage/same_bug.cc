#include "testers/triage/same_bug.h"

#include <algorithm>
#include <set>

namespace lanefuzz {
namespace {

using Topics = std::set<std::string_view>;

// What a condition is about. All that concerns an earlier set-up is one topic.
std::string_view Topic(const Term& term) {
  const bool of_setups =
      term.field == nullptr || term.name == "growth" || term.name.starts_with("changed");
  return of_setups ? "then" : term.field->name;
}

// A predicate has needs, which the kernel's simplest case lacks, and limits, which it meets. Needs
// tell bugs apart. Limits are often an accident of the case that was shrunk.
struct Profile {
  Profile(const Judge& judge, const Finding& finding) {
    const Case simplest =
        judge.FindKernel(finding.bases[0].kernel)->Fit({finding.scope.op, {Setup{}}});
    const Facts facts(simplest, 0);
    for (const Condition& condition : finding.scope.predicates[0]) {
      const bool is_need = !condition.Holds(facts);
      if (is_need) needs.push_back(condition);
      (is_need ? needed : limited).insert(Topic(*condition.term));
    }
  }

  // Without those that merely make room for the others, or get around the other finding's limits.
  Topics Essentials(const Profile& other) const {
    Topics topics = needed;
    std::erase_if(topics, [&](auto t) {
      return t == "input" || (other.limited.contains(t) && !other.needed.contains(t));
    });
    return topics.empty() ? needed : topics;
  }

  Predicate needs;
  Topics needed, limited;
};

bool AnyBasisMeets(const Finding& finding, const Predicate& predicate) {
  return std::any_of(finding.bases.begin(), finding.bases.end(),
                     [&](const Failure& f) { return Matches(predicate, f.c); });
}

}  // namespace

bool IsSameBug(const Judge& judge, const Finding& a, const Finding& b) {
  const auto in_b = [&](const std::string& kernel) { return b.scope.HasKernel(kernel); };
  if (a.scope.op != b.scope.op ||
      std::none_of(a.scope.kernels.begin(), a.scope.kernels.end(), in_b))
    return false;
  // Which values round wrongly is an accident of the data, so their conditions prove nothing.
  if (a.scope.rounding_only && b.scope.rounding_only) return true;

  const bool alike =
      a.scope.kinds.Overlaps(b.scope.kinds) && a.scope.rounding_only == b.scope.rounding_only;
  if (alike && (AnyBasisMeets(a, b.scope.predicates[0]) || AnyBasisMeets(b, a.scope.predicates[0])))
    return true;

  const Profile of_a(judge, a), of_b(judge, b);
  const Topics topics = of_a.Essentials(of_b);
  if (topics != of_b.Essentials(of_a)) return false;
  const bool a_in_b = AnyBasisMeets(a, of_b.needs), b_in_a = AnyBasisMeets(b, of_a.needs);
  return topics.size() >= 2 || (alike ? a_in_b || b_in_a : a_in_b && b_in_a);
}

}  // namespace lanefuzz
