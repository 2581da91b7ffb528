#include "kernels/builtin/loops/dot.h"
#include "kernels/builtin/scalar/lanes.h"

namespace lanefuzz::builtin::scalar {
namespace {

struct WithCodes : Scalar {
  struct Codes {
    struct Block {
      uint8_t of[32];
    };

    static Block Make(auto byte) {
      Block block;
#pragma nounroll
      for (size_t i = 0; i < sizeof block; ++i) block.of[i] = static_cast<uint8_t>(byte(i));
      return block;
    }
    static int Nibble(const void* bytes, size_t i, size_t which) {
      return Read<uint8_t>(At(bytes, i)) >> 4 * which & 15;
    }

    static Block Load(const void* from) { return Read<Block>(from); }
    static void Store(void* to, const Block& block) { Write(to, block); }
    static Block Low(const Block& block) {
      return Make([&](size_t i) { return Nibble(&block, i, 0); });
    }
    static Block High(const Block& block) {
      return Make([&](size_t i) { return Nibble(&block, i, 1); });
    }
    static Block Halves(const void* from) {
      return Make([=](size_t i) { return Nibble(from, i % 16, i / 16); });
    }
    static Block Pairs(const void* from, size_t n) {
      return Make([=](size_t i) { return i / 2 < n ? Nibble(from, i / 2, i % 2) : 0; });
    }
    static Block Subtract(const Block& block, int8_t code) {
      return Make([&](size_t i) { return block.of[i] - code; });
    }

    static int32_t Dot(const Block& a, const Block& b) {
      int32_t sum = 0;
#pragma nounroll
      for (size_t i = 0; i < sizeof a; ++i)
        sum += static_cast<int8_t>(a.of[i]) * static_cast<int8_t>(b.of[i]);
      return sum;
    }
    static int32_t DotUnsigned(const Block& a, const Block& b) { return Dot(a, b); }
    static int32_t Times(int32_t v, int32_t factor) { return v * factor; }
  };
};

}  // namespace

constinit const LowBitKernels kLowBit = Dots<WithCodes>::kAll;

}  // namespace lanefuzz::builtin::scalar
