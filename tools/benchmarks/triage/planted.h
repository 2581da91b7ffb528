// Faults drawn from a seed. The plug-in carries them out, and the benchmark knows them as the
// truth. They are written in what a kernel sees, and some have no equal among lanefuzz's
// conditions.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace lanefuzz::planted {

// The environment of the plug-in. With no seed it has no faults, and gives the traits of each call
// as the name of its implementation. In the log it sets byte i once fault i has struck alone.
inline constexpr const char* kSeedVariable = "PLANTED_SEED";
inline constexpr const char* kLogVariable = "PLANTED_LOG";
inline constexpr size_t kMostFaults = 3;

enum Op { kFullyConnected, kDepthwise, kMaxPool, kOps };
inline constexpr const char* kOpNames[] = {"fully_connected", "depthwise_conv", "max_pool"};

// Each operator has a narrow kernel and a wide one, whose tiles are twice as large.
inline constexpr int kWidths = 2;
std::string KernelName(int op, int width);

// clang-format off
enum Trait {
  kBatch, kInputWidth, kOutputHeight, kOutputWidth, kRows, kInputChannels, kOutputChannels,
  kTaps, kStrideY, kStrideX, kDilationY, kDilationX, kPadTop, kPadLeft, kMostPadding,
  kMostStride, kMostDilation, kPaddedWidth, kThreads, kNoBias, kClamped, kUpperClamp,
  kInputGap, kOutputGap, kSetup, kGrown, kEndsNegative, kTraits
};
// clang-format on
using Traits = std::array<int64_t, kTraits>;

struct Clause {
  enum Form { kAtLeast, kAnyTail, kOneTail, kLateTail, kProduct, kUnevenShare, kExceeds };

  Form form;
  Trait trait;
  int64_t number = 0;  // a threshold, or a narrow kernel's tile
  int64_t residue = 0;
  Trait other = kTraits;  // a factor, or what is exceeded

  bool Holds(const Traits& traits, int width) const;
};

// clang-format off
enum Effect {
  kWrongValue, kNanValue, kUnwritten, kReadAfter, kReadBefore, kWriteAfter, kAssertion, kNullPointer,
  kWildRead,  // a wrong value in a small case, and a stray read in a large one
  kEffects
};
// clang-format on
inline constexpr int kSites = 4;

struct Fault {
  std::vector<Clause> clauses;  // all of them
  Effect effect;
  int site;         // which copy of the faulty instruction it uses; two faults may share one
  unsigned ops;     // a bit for each that has it
  unsigned widths;  // likewise

  bool Strikes(int op, int width, const Traits& traits) const;
  std::string Describe() const;
};

struct Plan {
  std::vector<int> ops;
  std::vector<Fault> faults;
};
Plan DrawPlan(uint64_t seed);

}  // namespace lanefuzz::planted
