// Each decoder begins with its block's layout. `d` and `m` are f16 unless it says otherwise.
#include "reference/blocks.h"

#include <cmath>
#include <cstdint>

#include "reference/formats.h"

namespace lanefuzz::reference {
namespace {

class BlockBytes {
 public:
  explicit BlockBytes(const void* block) : bytes_(static_cast<const uint8_t*>(block)) {}

  double Float(int at, const Format& format = kF16) const {
    double value = 0;
    format.unpack(reinterpret_cast<const std::byte*>(bytes_ + at), {&value, 1});
    return value;
  }

  int Signed(int at) const { return static_cast<int8_t>(bytes_[at]); }

  // Number i of an array of numbers of kBits. They fill the lowest bits of kRun bytes, then the
  // next bits of the same bytes, and so on until those are full and the next kRun bytes begin.
  template <int kBits, int kRun>
  int Bits(int at, int i) const {
    constexpr int kInRun = 8 / kBits * kRun;
    const int byte = bytes_[at + i / kInRun * kRun + i % kRun];
    return byte >> (i % kInRun / kRun * kBits) & ((1 << kBits) - 1);
  }

 private:
  const uint8_t* bytes_;
};

// An element is scale * code + offset, and a kernel may add the two apart.
struct Affine {
  double scale, code, offset = 0;
};

Affine Centered(double scale, int code, int center) { return {scale, 1.0 * code, -scale * center}; }

template <int kCount>
void DecodeEach(double* values, double* magnitudes, auto element) {
  for (int i = 0; i < kCount; ++i) {
    const auto [scale, code, offset] = element(i);
    values[i] = scale * code + offset;
    magnitudes[i] = std::abs(scale * code) + std::abs(offset);
  }
}

// d, m, then 12 bytes that hold a multiplier of each, of 6 bits, for every 32 elements. The first
// four of each kind have a byte, and lend its top bits to the last four, which share nibbles.
void DecodeEighths(BlockBytes b, double* values, double* magnitudes, auto code) {
  const double d = b.Float(0), m = b.Float(2);
  for (int part = 0; part < 8; ++part) {
    const auto multiplier = [&](int kind) {
      const int byte = b.Bits<8, 1>(4, 4 * kind + part % 4);
      return part < 4 ? byte & 63 : b.Bits<4, 4>(12, 4 * kind + part % 4) | byte >> 6 << 4;
    };
    const double scale = d * multiplier(0), offset = -m * multiplier(1);
    DecodeEach<32>(values + 32 * part, magnitudes + 32 * part,
                   [&](int i) { return Affine{scale, 1.0 * code(32 * part + i), offset}; });
  }
}

void DecodeSignedBytes(BlockBytes b, double scale, int at, double* values, double* magnitudes) {
  DecodeEach<32>(values, magnitudes, [&](int i) { return Affine{scale, 1.0 * b.Signed(at + i)}; });
}

}  // namespace

// d, 32 nibbles.
void DecodeQ4_0(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<32>(values, magnitudes,
                 [&, d = b.Float(0)](int i) { return Centered(d, b.Bits<4, 16>(2, i), 8); });
}

// d, m, 32 nibbles.
void DecodeQ4_1(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<32>(values, magnitudes, [&, d = b.Float(0), m = b.Float(2)](int i) {
    return Affine{d, 1.0 * b.Bits<4, 16>(4, i), m};
  });
}

// d, 32 fifth bits, 32 nibbles.
void DecodeQ5_0(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<32>(values, magnitudes, [&, d = b.Float(0)](int i) {
    return Centered(d, 16 * b.Bits<1, 1>(2, i) + b.Bits<4, 16>(6, i), 16);
  });
}

// d, m, 32 fifth bits, 32 nibbles.
void DecodeQ5_1(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<32>(values, magnitudes, [&, d = b.Float(0), m = b.Float(2)](int i) {
    return Affine{d, 16.0 * b.Bits<1, 1>(4, i) + b.Bits<4, 16>(8, i), m};
  });
}

// d, 32 signed bytes.
void DecodeQ8_0(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeSignedBytes(b, b.Float(0), 2, values, magnitudes);
}

// d, the elements' sum as f16, 32 signed bytes.
void DecodeQ8_1(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeSignedBytes(b, b.Float(0), 4, values, magnitudes);
}

// For every 16 elements a nibble that multiplies d and one that multiplies m, 256 codes of 2 bits,
// d, m.
void DecodeQ2K(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<256>(values, magnitudes, [&, d = b.Float(80), m = b.Float(82)](int i) {
    return Affine{d * b.Bits<4, 16>(0, i / 16), 1.0 * b.Bits<2, 32>(16, i),
                  -m * b.Bits<4, 16>(0, 16 + i / 16)};
  });
}

// 256 third bits, 256 codes of 2 bits, the nibbles and then the top 2 bits of a multiplier for
// every 16 elements, d.
void DecodeQ3K(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<256>(values, magnitudes, [&, d = b.Float(108)](int i) {
    const int multiplier = 16 * b.Bits<2, 4>(104, i / 16) + b.Bits<4, 8>(96, i / 16) - 32;
    return Centered(d * multiplier, 4 * b.Bits<1, 32>(0, i) + b.Bits<2, 32>(32, i), 4);
  });
}

// The 16 bytes of DecodeEighths, 256 nibbles.
void DecodeQ4K(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEighths(b, values, magnitudes, [&](int i) { return b.Bits<4, 32>(16, i); });
}

// The 16 bytes of DecodeEighths, 256 fifth bits, 256 nibbles.
void DecodeQ5K(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEighths(b, values, magnitudes,
                [&](int i) { return 16 * b.Bits<1, 32>(16, i) + b.Bits<4, 32>(48, i); });
}

// 256 nibbles, 256 top pairs of bits, a signed multiplier for every 16 elements, d.
void DecodeQ6K(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<256>(values, magnitudes, [&, d = b.Float(208)](int i) {
    return Centered(d * b.Signed(192 + i / 16), 16 * b.Bits<2, 32>(128, i) + b.Bits<4, 64>(0, i),
                    32);
  });
}

// d as f32, 256 signed bytes, the sum of every 16 of them as int16.
void DecodeQ8K(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  for (int i = 0; i < 256; i += 32)
    DecodeSignedBytes(b, b.Float(0, kF32), 4 + i, values + i, magnitudes + i);
}

// d, 32 nibbles that each pick a level.
void DecodeIq4Nl(const void* block, double* values, double* magnitudes) {
  static constexpr double kLevels[] = {-127, -104, -83, -65, -49, -35, -22, -10,
                                       1,    13,   25,  38,  53,  69,  89,  113};
  const BlockBytes b(block);
  DecodeEach<32>(values, magnitudes,
                 [&, d = b.Float(0)](int i) { return Affine{d, kLevels[b.Bits<4, 16>(2, i)]}; });
}

// d as E8M0, 32 floats of 4 bits.
void DecodeMxfp4(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<32>(values, magnitudes, [&, d = b.Float(0, kE8m0)](int i) {
    const int code = b.Bits<4, 16>(1, i);
    return Affine{code < 8 ? d : -d, kE2m1[code % 8]};
  });
}

// Two nibbles, whose scale is in another operand.
void DecodeNibblePair(const void* block, double* values, double* magnitudes) {
  const BlockBytes b(block);
  DecodeEach<2>(values, magnitudes, [&](int i) { return Centered(1, b.Bits<4, 1>(0, i), 8); });
}

}  // namespace lanefuzz::reference
