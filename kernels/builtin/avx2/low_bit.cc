#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/loops/dot.h"

namespace lanefuzz::builtin::avx2 {
namespace {

struct WithCodes : Avx2 {
  struct Codes {
    using Block = __m256i;

    static Block Load(const void* from) { return Read<Block>(from); }
    static void Store(void* to, Block block) { Write(to, block); }
    static Block Low(Block block) { return _mm256_and_si256(block, _mm256_set1_epi8(15)); }
    static Block High(Block block) { return Low(_mm256_srli_epi16(block, 4)); }
    static Block Halves(const void* from) {
      const auto bytes = Read<__m128i>(from);
      return Low(_mm256_set_m128i(_mm_srli_epi16(bytes, 4), bytes));
    }
    LF_INLINE static Block Pairs(const void* from, size_t n) {
      const Block words = _mm256_cvtepu8_epi16(LoadBytes<16>(from, n));
      return Low(_mm256_or_si256(words, _mm256_slli_epi16(words, 4)));
    }
    static Block Subtract(Block block, int8_t code) {
      return _mm256_sub_epi8(block, _mm256_set1_epi8(code));
    }

    // Two products are at most 2 * 128 * 127, which vpmaddubsw does not saturate.
    static __m256i DotUnsigned(Block a, Block b) {
      return _mm256_madd_epi16(_mm256_maddubs_epi16(a, b), _mm256_set1_epi16(1));
    }
    // The signs move to b, which is the one that can be negated.
    static __m256i Dot(Block a, Block b) {
      return DotUnsigned(_mm256_abs_epi8(a), _mm256_sign_epi8(b, a));
    }
    static __m256i Times(__m256i v, int32_t factor) {
      return _mm256_mullo_epi32(v, _mm256_set1_epi32(factor));
    }
  };
};

}  // namespace

constinit const LowBitKernels kLowBit = Dots<WithCodes>::kAll;

}  // namespace lanefuzz::builtin::avx2
