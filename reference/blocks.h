// What the bytes of one block stand for, in each format of blocks. lf_format describes the
// arguments.
#pragma once

namespace lanefuzz::reference {

void DecodeQ4_0(const void* block, double* values, double* magnitudes);
void DecodeQ8_0(const void* block, double* values, double* magnitudes);

}  // namespace lanefuzz::reference
