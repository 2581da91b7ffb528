#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::avx2 {
namespace {

using Octets = Avx2::Bytes<uint8_t>;
constexpr size_t kSide = 8;

void CopyVectors(size_t bytes, const void* from, void* to) {
  ForEachVector<Octets::kLanes>(bytes, [=](size_t i, size_t n) LF_LAMBDA {
    Octets::Store(At<uint8_t>(to, i), Octets::Load(At<uint8_t>(from, i), n), n);
  });
}

// Elements of any size are turned as 32-bit lanes.
template <size_t kBytes>
__m256i LoadLanes(const void* from, size_t n) {
  if (kBytes == 1) return Avx2::Ints::Load(At<uint8_t>(from, 0), n);
  if (kBytes == 2) return _mm256_cvtepu16_epi32(LoadBytes<16>(from, 2 * n));
  return _mm256_castps_si256(Avx2::Floats::Load(At<float>(from, 0), n));
}

template <size_t kBytes>
void StoreLanes(void* to, __m256i v, size_t n) {
  if (kBytes == 1) return Avx2::Ints::Store(to, v, n);
  if (kBytes == 4) return Avx2::Floats::Store(At<float>(to, 0), _mm256_castsi256_ps(v), n);
  StoreBytes<16>(to, _mm_packus_epi32(_mm256_castsi256_si128(v), _mm256_extracti128_si256(v, 1)),
                 2 * n);
}

// Interleaves pairs of lanes, then pairs of those, then halves.
template <size_t kBytes>
void TurnTile(size_t rows, size_t columns, const void* from, size_t from_stride, void* to,
              size_t to_stride) {
  __m256i v[kSide], pairs[kSide];
  // A missing row repeats the last, and is not stored.
  for (size_t i = 0; i < kSide; ++i)
    v[i] = LoadLanes<kBytes>(At(from, Min(i, rows - 1) * from_stride), columns);
  for (size_t i = 0; i < kSide; i += 2) {
    pairs[i] = _mm256_unpacklo_epi32(v[i], v[i + 1]);
    pairs[i + 1] = _mm256_unpackhi_epi32(v[i], v[i + 1]);
  }
  for (size_t i = 0; i < kSide; i += 2) {
    const size_t first = (i & 4) + (i & 2) / 2;
    v[i] = _mm256_unpacklo_epi64(pairs[first], pairs[first + 2]);
    v[i + 1] = _mm256_unpackhi_epi64(pairs[first], pairs[first + 2]);
  }
  for (size_t i = 0; i < columns; ++i) {
    const __m256i column = i < 4 ? _mm256_permute2x128_si256(v[i], v[i + 4], 0x20)
                                 : _mm256_permute2x128_si256(v[i - 4], v[i], 0x31);
    StoreLanes<kBytes>(At(to, i * to_stride), column, rows);
  }
}

}  // namespace

constinit const drivers::CopyMicrokernels kCopy = {
    Octets::kLanes, CopyVectors, kSide, {TurnTile<1>, TurnTile<2>, TurnTile<4>}};

}  // namespace lanefuzz::builtin::avx2
