#include "testers/triage/same_bug.h"

#include <algorithm>
#include <set>

#include "testers/case/edit.h"
#include "testers/case/fields.h"
#include "testers/triage/trials.h"

namespace lanefuzz {
namespace {

using Topics = std::set<std::string_view>;

// Fields that only make room for others.
const Topics kRoom = {"input", "kernel", "data"};
// These scale the distance of a stray access, and so take it past the slack or the guard pages.
const Topics kReach = {
    "batch",        "channels",      "input_channels",     "output_channels",
    "input_stride", "output_stride", "input_batch_stride", "output_batch_stride"};

std::string_view TopicOf(const Field& field) {
  if (field.syntax == Field::kElements || field.tag == fields::kSeed.tag) return "data";
  return field.syntax == Field::kClamp ? "clamp" : field.name;
}

Topics Without(Topics topics, const Topics& others) {
  std::erase_if(topics, [&](std::string_view topic) { return others.contains(topic); });
  return topics;
}

// The fields that a shrunk case names.
struct Profile {
  Profile(Judge& judge, const Failure& shrunk, std::span<const Scope> others) {
    Trials trials(judge, shrunk, others);
    trials.AdaptToData(shrunk.c);
    if (shrunk.c.setups.size() > 1) needed.insert("then");
    for (const Field& field : shrunk.c.op->fields) {
      const Case without = Edited(shrunk.c, [&](Case& c) {
        for (Setup& setup : c.setups) field.Reset(setup);
        trials.kernel().domain.Project(c);
      });
      if (without == shrunk.c) continue;
      const bool passes =
          field.tag == fields::kSeed.tag || trials.Run(without).verdict.kind == Kind::kPass;
      (passes ? needed : doubtful).insert(TopicOf(field));
    }
  }

  // A doubtful field counts if the other case needs it.
  Topics Beside(const Profile& other) const {
    Topics topics = Without(doubtful, Without(doubtful, other.needed));
    topics.insert(needed.begin(), needed.end());
    return topics;
  }

  Topics needed;    // it passes without each
  Topics doubtful;  // without one, the kernel declines it or it lies in another finding
};

// Whether a shrunk case of `a` meets those conditions of `b` that the simplest case does not. The
// other conditions are limits, which are often an accident of the case that was shrunk.
bool MeetsNeeds(const Judge& judge, const Finding& a, const Finding& b, const Topics& ignored) {
  const Case simplest = judge.FindKernel(b.bases[0].kernel)->Fit({b.scope.op, {Setup{}}});
  const Facts facts(simplest, 0);
  Predicate needs = b.scope.predicates[0];
  std::erase_if(needs, [&](const Condition& c) {
    return c.Holds(facts) ||
           (c.term->field != nullptr && ignored.contains(TopicOf(*c.term->field)));
  });
  return std::any_of(a.bases.begin(), a.bases.end(),
                     [&](const Failure& basis) { return Matches(needs, basis.c); });
}

bool ShareKernel(Judge& judge, const Finding& old, const Finding& fresh) {
  const std::vector<std::string>& kernels = fresh.scope.kernels;
  if (std::any_of(kernels.begin(), kernels.end(), [&](auto& k) { return old.scope.HasKernel(k); }))
    return true;
  // The fresh finding does not list a kernel whose failure the old one already explains.
  const Kernel& kernel = *judge.FindKernel(old.bases[0].kernel);
  const Failure& basis = fresh.bases[0];
  return Trials(judge, basis, {}).Run(kernel, Retyped(basis.c, kernel)).verdict.failed();
}

}  // namespace

bool IsSameBug(Judge& judge, const Finding& old, const Finding& fresh,
               std::span<const Scope> scopes) {
  if (old.scope.op != fresh.scope.op || !ShareKernel(judge, old, fresh)) return false;
  // Which values round wrongly is an accident of the data, so their conditions prove nothing.
  if (old.scope.rounding_only && fresh.scope.rounding_only) return true;
  const bool alike = old.scope.kinds.Overlaps(fresh.scope.kinds) &&
                     old.scope.rounding_only == fresh.scope.rounding_only;
  if (alike && fresh.scope.HasCase(old.bases[0].c)) return true;

  const Profile of_old(judge, old.bases[0], {}), of_fresh(judge, fresh.bases[0], scopes);
  const Topics old_needs = of_old.Beside(of_fresh), fresh_needs = of_fresh.Beside(of_old);
  const auto strays = [](const Finding& f) {
    const Kind kind = f.bases[0].verdict.kind;
    return kind != Kind::kMismatch && kind != Kind::kHang;
  };
  // Where both need certain values, sizes only give those a chance to occur. Otherwise as much is
  // set aside as leaves each of the two with a need.
  const bool both_of_data = alike && old_needs.contains("data") && fresh_needs.contains("data");
  Topics aside = kRoom;
  if (both_of_data || strays(old) || strays(fresh)) aside.insert(kReach.begin(), kReach.end());
  for (const Topics& fewer : {kRoom, Topics{"input", "data"}, Topics{"data"}}) {
    if (!both_of_data && (Without(old_needs, aside).empty() || Without(fresh_needs, aside).empty()))
      aside = fewer;
  }
  const Topics a = Without(old_needs, aside), b = Without(fresh_needs, aside);
  // Two bugs seldom share two needs, unless each has one more of its own.
  if (std::min(a.size(), b.size()) >= 2) return Without(a, b).empty() || Without(b, a).empty();
  if (a != b) return false;
  const bool fresh_in_old = MeetsNeeds(judge, fresh, old, aside);
  const bool old_in_fresh = MeetsNeeds(judge, old, fresh, aside);
  return alike ? fresh_in_old || old_in_fresh : fresh_in_old && old_in_fresh;
}

}  // namespace lanefuzz
