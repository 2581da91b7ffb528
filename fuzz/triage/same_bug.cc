#include "fuzz/triage/same_bug.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "fuzz/triage/trials.h"
#include "testers/case/edit.h"
#include "testers/case/fields.h"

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
        for (Settings& setup : c.setups) field.Reset(setup);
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
  const Case simplest = judge.FindKernel(b.bases[0].kernel)->Fit({b.scope.op, {Settings{}}});
  const Facts facts(simplest, 0);
  Predicate needs = b.scope.predicates[0];
  std::erase_if(needs, [&](const Condition& c) {
    return c.Holds(facts) ||
           (c.term->field != nullptr && ignored.contains(TopicOf(*c.term->field)));
  });
  return std::any_of(a.bases.begin(), a.bases.end(),
                     [&](const Failure& basis) { return Matches(needs, basis.c); });
}

// What the old finding's kernel makes of the fresh case; a failure if they list a common kernel.
Kind OnOldKernel(Judge& judge, const Finding& old, const Finding& fresh) {
  const Failure& basis = fresh.bases[0];
  const std::vector<std::string>& kernels = fresh.scope.kernels;
  if (std::any_of(kernels.begin(), kernels.end(), [&](auto& k) { return old.scope.HasKernel(k); }))
    return basis.verdict.kind;
  // The fresh finding does not list a kernel whose failure the old one already explains.
  const Kernel& kernel = *judge.FindKernel(old.bases[0].kernel);
  Trials trials(judge, basis, {});
  trials.SetLeastKind(Kind::kMismatch);
  return trials.Run(kernel, Retyped(basis.c, kernel)).verdict.kind;
}

bool Strays(const Finding& finding) {
  const Kind kind = finding.bases[0].verdict.kind;
  return kind != Kind::kMismatch && kind != Kind::kHang;
}

// Whether both stray to the same side of the same buffer, and in one kernel from the same place.
bool IsSameAccess(Judge& judge, const Finding& old, const Finding& fresh) {
  const Failure &seen = old.example, &basis = fresh.bases[0];
  const auto without_numbers = [](std::string text) {
    std::erase_if(text, [](unsigned char c) { return std::isdigit(c) != 0; });
    return text;
  };
  if ((basis.verdict.kind != Kind::kBadRead && basis.verdict.kind != Kind::kBadWrite) ||
      without_numbers(basis.verdict.summary) != without_numbers(seen.verdict.summary))
    return false;
  return seen.kernel != basis.kernel ||
         judge.Check(*judge.FindKernel(basis.kernel), basis.c, {.thorough = true}).detail ==
             seen.verdict.detail;
}

}  // namespace

Likeness CompareBugs(Judge& judge, const Finding& old, const Finding& fresh,
                     std::span<const Scope> scopes) {
  const Kind shared = OnOldKernel(judge, old, fresh);
  if (shared == Kind::kPass) return Likeness::kDifferent;
  // Which values round wrongly is an accident of the data, so their conditions prove nothing.
  if (old.scope.rounding_only && fresh.scope.rounding_only && IsFailure(shared))
    return Likeness::kSame;
  const bool alike = old.scope.kinds.Overlaps(fresh.scope.kinds) &&
                     old.scope.rounding_only == fresh.scope.rounding_only;
  if (alike && IsFailure(shared) && fresh.scope.HasCase(old.bases[0].c)) return Likeness::kSimilar;

  const Profile of_old(judge, old.bases[0], {}), of_fresh(judge, fresh.bases[0], scopes);
  const Topics old_needs = of_old.Beside(of_fresh), fresh_needs = of_fresh.Beside(of_old);
  Topics aside = kRoom;
  const auto nested = [&] {
    const Topics a = Without(old_needs, aside), b = Without(fresh_needs, aside);
    return Without(a, b).empty() || Without(b, a).empty();
  };
  const auto fewest = [&] {
    return std::min(Without(old_needs, aside).size(), Without(fresh_needs, aside).size());
  };
  // Where both need the same kind of values, sizes only give those a chance to occur.
  const bool same_data =
      old_needs.contains("data") && fresh_needs.contains("data") &&
      old.bases[0].c.setups[0][fields::kData] == fresh.bases[0].c.setups[0][fields::kData];
  if (same_data || Strays(old) || Strays(fresh)) aside.insert(kReach.begin(), kReach.end());
  if (alike && IsFailure(shared) && nested() && (same_data || IsSameAccess(judge, old, fresh)))
    return Likeness::kSame;

  // Otherwise as much is set aside as leaves each of the two with a need.
  for (const Topics& fewer : {kRoom, Topics{"input", "data"}, Topics{}}) {
    if (fewest() == 0) aside = fewer;
  }
  // Two bugs seldom share two needs, unless each has one more of its own.
  if (fewest() >= 2) return nested() ? Likeness::kSame : Likeness::kDifferent;
  if (Without(old_needs, aside) != Without(fresh_needs, aside) || !IsFailure(shared))
    return Likeness::kDifferent;
  const bool fresh_in_old = MeetsNeeds(judge, fresh, old, aside);
  const bool old_in_fresh = MeetsNeeds(judge, old, fresh, aside);
  const bool similar = alike ? fresh_in_old || old_in_fresh : fresh_in_old && old_in_fresh;
  return similar ? Likeness::kSimilar : Likeness::kDifferent;
}

}  // namespace lanefuzz
