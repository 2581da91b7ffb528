#include "tools/benchmarks/triage/planted.h"

#include <algorithm>

#include "testers/case/random.h"

namespace lanefuzz::planted {
namespace {

// clang-format off
constexpr const char* kTraitNames[kTraits] = {
    "batch", "in_w", "out_h", "out_w", "rows", "in_c", "out_c",
    "taps", "stride_y", "stride_x", "dilation_y", "dilation_x", "pad_top", "pad_left", "most_padding",
    "most_stride", "most_dilation", "padded_w", "threads", "no_bias", "clamped", "upper_clamp",
    "input_gap", "output_gap", "setup", "grown", "ends_negative"};
constexpr const char* kEffectNames[kEffects] = {
    "wrong", "nan", "unwritten", "read_after", "read_before", "write_after", "assertion", "null",
    "wild_read"};
// clang-format on

template <typename T>
T Pick(Random& random, std::initializer_list<T> items) {
  return items.begin()[random.Below(items.size())];
}

// An option that sends a call down another path.
Clause DrawOption(Random& random, bool has_window) {
  if (has_window && random.OneIn(2)) {
    if (random.OneIn(3))
      return {Clause::kAtLeast, Pick(random, {kPadTop, kPadLeft, kMostPadding}), 1};
    return {Clause::kAtLeast,
            Pick(random, {kStrideY, kStrideX, kMostStride, kDilationY, kDilationX, kMostDilation}),
            Pick(random, {2, 2, 3})};
  }
  if (random.OneIn(4)) return {Clause::kAtLeast, Pick(random, {kThreads, kSetup, kBatch}), 2};
  return {Clause::kAtLeast,
          Pick(random, {has_window ? kClamped : kNoBias, kClamped, kUpperClamp, kInputGap,
                        kOutputGap, kGrown, kEndsNegative}),
          1};
}

// A size at which a loop goes wrong.
Clause DrawSize(Random& random, bool has_window) {
  const Trait depth = has_window ? kTaps : kInputChannels;
  const Trait pixels = has_window ? Pick(random, {kOutputWidth, kOutputHeight, kRows}) : kRows;
  const Trait tiled = Pick(random, {kOutputChannels, kOutputChannels, depth, pixels});
  const int64_t tile =
      tiled == kOutputChannels ? Pick(random, {4, 8, 16}) : Pick(random, {2, 3, 4});
  const int64_t residue = 1 + random.Below(tile - 1);
  switch (random.Below(10)) {
    case 0:
      return {Clause::kAnyTail, tiled, tile};
    case 1:
    case 2:
      return {Clause::kOneTail, tiled, tile, residue};
    case 3:
      return {Clause::kLateTail, tiled, tile, residue};
    case 4:
    case 5:
      return {Clause::kAtLeast, tiled, tile * Pick(random, {2, 4}) + 1};
    case 6:
    case 7:
      return {Clause::kProduct, Pick(random, {depth, pixels}), Pick(random, {128, 256, 512}), 0,
              kOutputChannels};
    case 8:
      return {Clause::kUnevenShare, Pick(random, {pixels, kOutputChannels})};
    default:
      if (has_window && random.OneIn(2)) return {Clause::kOneTail, kPaddedWidth, 4, 3};
      return {Clause::kExceeds, Pick(random, {depth, pixels}), 0, 0, kOutputChannels};
  }
}

}  // namespace

std::string KernelName(int op, int width) {
  return std::string("f32-") + kOpNames[op] + (width == 0 ? "-narrow" : "-wide");
}

bool Clause::Holds(const Traits& traits, int width) const {
  const int64_t value = traits[trait], tile = number << width;
  switch (form) {
    case kAtLeast:
      return value >= number;
    case kAnyTail:
      return value % tile != 0;
    case kOneTail:
      return value % tile == residue;
    case kLateTail:
      return value > tile && value % tile == residue;
    case kProduct:
      return value * traits[other] > number;
    case kUnevenShare:
      return value >= traits[kThreads] && value % traits[kThreads] != 0;
    case kExceeds:
      return value > traits[other];
  }
  return false;
}

bool Fault::Strikes(int op, int width, const Traits& traits) const {
  return (ops >> op & 1) != 0 && (widths >> width & 1) != 0 &&
         std::all_of(clauses.begin(), clauses.end(),
                     [&](auto& c) { return c.Holds(traits, width); });
}

std::string Fault::Describe() const {
  constexpr const char* kForms[] = {"at_least", "any_tail",     "one_tail", "late_tail",
                                    "product",  "uneven_share", "exceeds"};
  std::string text = kEffectNames[effect];
  for (const Clause& c : clauses) {
    text += std::string(" ") + kForms[c.form] + "(" + kTraitNames[c.trait];
    if (c.other != kTraits) text += std::string(",") + kTraitNames[c.other];
    for (const int64_t n : {c.number, c.residue}) text += n != 0 ? "," + std::to_string(n) : "";
    text += ")";
  }
  for (int op = 0; op < kOps; ++op)
    text += (ops >> op & 1) != 0 ? std::string(" ") + kOpNames[op] : "";
  return text + (widths == 1 ? " narrow" : widths == 2 ? " wide" : "");
}

Plan DrawPlan(uint64_t seed) {
  Random random(seed);
  Plan plan{{static_cast<int>(random.Below(kOps))}};
  if (random.OneIn(5)) plan.ops = {kDepthwise, kMaxPool};  // they may share a fault
  const bool has_window = plan.ops[0] != kFullyConnected;
  plan.faults.resize(1 + random.Below(kMostFaults));
  for (Fault& fault : plan.faults) {
    fault.clauses = {random.OneIn(4) ? DrawOption(random, has_window)
                                     : DrawSize(random, has_window)};
    for (int more = Pick(random, {0, 0, 0, 1, 1, 1, 1, 2}); more > 0; --more)
      fault.clauses.push_back(random.OneIn(4) ? DrawSize(random, has_window)
                                              : DrawOption(random, has_window));
    // Most real faults give a wrong value, so many pairs cannot be told apart by their symptom.
    fault.effect = random.OneIn(3) ? kWrongValue : static_cast<Effect>(random.Below(kEffects));
    fault.site = static_cast<int>(random.Below(kSites));
    fault.ops = 1U << random.Among(plan.ops) | 1U << random.Among(plan.ops);
    fault.widths = Pick(random, {1U, 2U, 3U, 3U});
  }
  return plan;
}

}  // namespace lanefuzz::planted
