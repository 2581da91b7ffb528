#include "fuzz/target/target.h"

#include <algorithm>
#include <bit>
#include <set>

#include "fuzz/target/threads.h"
#include "fuzz/triage/known_bugs.h"
#include "testers/case/random.h"
#include "testers/operators/registry.h"
#include "testers/worker/protocol.h"

namespace lanefuzz {

std::vector<Type> TypesOf(const std::vector<const Kernel*>& kernels) {
  std::set<Type> types;
  for (const Kernel* kernel : kernels) types.insert(kernel->declared.type);
  return {types.begin(), types.end()};
}

Target::Target(SharedJob& shared, std::vector<Kernel> kernels, Feed feed)
    : shared_(shared),
      kernels_(std::move(kernels)),
      table_(FindOperator(shared.op.view())),
      feed_(feed) {
  for (KnownBug& bug : ParseKnownBugs(shared.scopes.view(), "known bugs")) {
    if (bug.scope.op->name == shared.op.view() && scopes_.size() < SharedJob::kMaxScopes)
      scopes_.push_back(std::move(bug.scope));
  }
  const std::vector<const Kernel*> selected = SelectKernels(kernels_, shared);
  types_ = TypesOf(selected);
  size_t index = 0;
  for (const Kernel* kernel : selected) {
    auto group = std::find_if(groups_.begin(), groups_.end(), [&](const Group& g) {
      return g.first->domain == kernel->domain && g.first->weight_range == kernel->weight_range;
    });
    if (group == groups_.end()) group = groups_.insert(group, {kernel});
    Member& member = group->members.emplace_back(Member{kernel, index++});
    for (size_t i = 0; i < scopes_.size(); ++i) {
      if (scopes_[i].HasKernel(kernel->name())) member.scopes.push_back(i);
    }
  }
  if (groups_.empty()) throw BadInput("no kernel of {} can run here", shared.op.view());
}

std::optional<Failure> Target::Run(std::string_view input) {
  shared_.input.Assign(input);
  const Case decoded = Decode(op(), shared_.input.view());
  const Placement placement =
      Hash(shared_.input.view()) % 2 == 0 ? Placement::kEnd : Placement::kStart;

  ++inputs_;
  for (size_t g = 0; g < groups_.size(); ++g) {
    if (!TakeCase(g, decoded)) continue;
    ++groups_[g].inputs;
    facts_.clear();
    traits_ = 0;
    for (size_t i = 0; i < case_.setups.size(); ++i)
      traits_ |= table_.Of(facts_.emplace_back(case_, i));
    if (shared_.counts_shapes) NoteShape();
    bool meaningful = false;
    for (const Member& member : groups_[g].members) {
      if (Avoids(member)) continue;
      kernel_ = member.kernel;
      shared_.kernel_number = member.index + 1;
      const Verdict verdict = checker_.Check(*kernel_, case_, placement);
      Count(member, verdict);
      if (verdict.failed() && !Explains(member, verdict) && !IsFluke(member, verdict, placement))
        return Interrupted(verdict);
      // Only a pass that means something earns features, which leads the engine away from weak
      // cases, from cases that are declined, and from bugs that are already found.
      if (verdict.kind != Kind::kPass || verdict.weak || is_shared_) continue;
      meaningful = true;
      NoteKernelFeatures(member, verdict);
    }
    shared_.kernel_number = 0;
    if (meaningful && !shared_.without_features) NoteCaseFeatures(g);
  }
  return std::nullopt;
}

// Returns false if the input is not for this group.
bool Target::TakeCase(size_t group, const Case& decoded) {
  const Kernel& kernel = *groups_[group].first;
  if (near_.is_everything()) {
    const Type type = ChooseType(decoded.type(), types_);
    // On a slow library, a slice can end before the corpus has given each type a case.
    constexpr uint64_t kLeastShare = 32;
    const bool is_starved = groups_[group].inputs < inputs_ / kLeastShare;
    is_shared_ = kernel.declared.type != type;
    if (is_shared_ && !(shared_.shares_inputs && is_starved)) return false;
    if (decoded.growth != 0 && group != GroupForGrowth(type, decoded.growth)) return false;
    case_ = kernel.Fit(decoded);
    if (shared_.is_large && !AffordsThreads(shared_, case_.setups[0][fields::kThreads]))
      return false;
  } else if (std::optional<Case> near = near_.CaseFor(kernel, shared_.input.view())) {
    case_ = *std::move(near);
  } else {
    return false;
  }
  SetPatience(decoded.growth != 0 || !near_.is_everything()
                  ? CheckOptions{usual_patience_.count()}.PatienceFor(case_)
                  : usual_patience_);
  return true;
}

Failure Target::Interrupted(const Verdict& verdict) const {
  return {kernel_->name(), case_, verdict};
}

// A large case goes to one group, or its time would grow with their number.
size_t Target::GroupForGrowth(Type type, uint32_t growth) const {
  std::vector<size_t> of_type;
  for (size_t g = 0; g < groups_.size(); ++g) {
    if (groups_[g].first->declared.type == type) of_type.push_back(g);
  }
  return of_type[Mix(0, growth) % of_type.size()];
}

bool Target::Avoids(const Member& member) {
  for (const size_t i : member.scopes) {
    if (!scopes_[i].kinds.AnyFatal() || !scopes_[i].HasCase(case_)) continue;
    ScopeTally& tally = shared_.scope_tallies[i];
    ++tally.avoided;
    tally.kernel = member.index;
    tally.input = shared_.input;
    ++shared_.kernels[member.index].avoided;
    return true;
  }
  return false;
}

bool Target::Explains(const Member& member, const Verdict& verdict) {
  for (const size_t i : member.scopes) {
    if (!scopes_[i].HasSymptom(verdict) || !scopes_[i].MayHaveCase(case_)) continue;
    ++shared_.scope_tallies[i].hits;
    return true;
  }
  return shared_.replaying;
}

// A flaky finding has no conditions. Without this, each of its failures would end the run.
bool Target::IsFluke(const Member& member, const Verdict& verdict, Placement placement) {
  constexpr int kTries = 16;
  KernelTally& tally = shared_.kernels[member.index];
  const auto kind = static_cast<size_t>(verdict.kind);
  for (int i = 0; i < kTries && tally.is_flaky[kind]; ++i) {
    if (checker_.Check(*member.kernel, case_, placement).failed()) continue;
    ++tally.flukes[kind];
    return true;
  }
  return false;
}

void Target::Count(const Member& member, const Verdict& verdict) {
  KernelTally& tally = shared_.kernels[member.index];
  if (verdict.kind == Kind::kSkip) {
    ++tally.declined;
    tally.reason.Assign(verdict.summary);
    for (auto& [count, text] : tally.reasons) {
      if (count > 0 && text.view() != tally.reason.view()) continue;
      if (count == 0) text = tally.reason;
      ++count;
      break;
    }
    return;
  }
  ++tally.cases;
  tally.weak += verdict.kind == Kind::kPass && verdict.weak ? 1 : 0;
  if (verdict.implementation.empty()) return;
  const std::string lines(tally.implementations.view()), line = verdict.implementation + "\n";
  const bool is_listed = lines.starts_with(line) || lines.find("\n" + line) != std::string::npos;
  if (!is_listed && lines.size() + line.size() <= sizeof tally.implementations.chars)
    tally.implementations.Assign(lines + line);
}

void Target::NoteKernelFeatures(const Member& member, const Verdict& verdict) {
  const uint32_t observations = verdict.observations;
  KernelTally& tally = shared_.kernels[member.index];
  tally.features |= traits_ | observations;
  // Each of a library's implementations counts as a kernel, or its fallback would get most cases.
  const uint64_t subject = Mix(Hash(verdict.implementation), member.index);
  const auto feed = [&](uint64_t what, uint64_t value) {
    if (!shared_.without_features) feed_(Mix(subject + what, value) % kFeatureCounters);
  };
  const uint64_t own = observations | (verdict.implementation.empty() ? 0 : traits_);
  for (uint64_t bits = own; bits != 0; bits &= bits - 1) feed(kMaxTiles, std::countr_zero(bits));
  for (size_t t = 0; t < member.kernel->tiles.size(); ++t) {
    const auto [term, size] = member.kernel->tiles[t];
    for (const Facts& facts : facts_) {
      const auto value = static_cast<uint64_t>(facts[*term]);
      tally.residues[t][value % size] = true;
      // Each residue alone and after whole tiles; then whole tiles by their order of magnitude.
      feed(t, value < static_cast<uint64_t>(size) ? value : size + value % size);
      feed(t, 2 * std::max(size, kMaxTileSize) + std::bit_width(value / size));
    }
  }
}

void Target::NoteShape() {
  uint64_t hash = 0;
  for (const Settings& setup : case_.setups) {
    for (const Shape& shape : op().geometry(setup).shapes) {
      for (const int64_t extent : shape.extents) hash = Mix(hash, extent);
    }
  }
  shared_.shapes.set(hash % shared_.shapes.size());
}

// Faults hide where two features meet, such as padding in a set-up that has shrunk.
void Target::NoteCaseFeatures(size_t group) {
  for (uint64_t first = traits_; first != 0; first &= first - 1) {
    for (uint64_t second = first; second != 0; second &= second - 1) {
      feed_(Mix(~group, std::countr_zero(first) * 64 + std::countr_zero(second)) %
            kFeatureCounters);
    }
  }
}

}  // namespace lanefuzz
