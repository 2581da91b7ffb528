// What the bytes of one block stand for, in each format of blocks. lf_format describes the
// arguments.
#pragma once

namespace lanefuzz::reference {

using Decoder = void(const void* block, double* values, double* magnitudes);

Decoder DecodeQ4_0, DecodeQ4_1, DecodeQ5_0, DecodeQ5_1, DecodeQ8_0, DecodeQ8_1;
Decoder DecodeQ2K, DecodeQ3K, DecodeQ4K, DecodeQ5K, DecodeQ6K, DecodeQ8K;
Decoder DecodeIq4Nl, DecodeMxfp4, DecodeNibblePair;

// What the codes of an MXFP4 block stand for. Adding 8 to a code negates it.
inline constexpr double kE2m1[] = {0, 0.5, 1, 1.5, 2, 3, 4, 6};

}  // namespace lanefuzz::reference
