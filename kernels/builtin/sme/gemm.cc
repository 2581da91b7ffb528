// Arm's SME: an f32 GEMM whose tile is a square of ZA, one streaming vector on each side.
#include "kernels/builtin/scalable.h"
#include "kernels/builtin/scalable/packing.h"

namespace lanefuzz::builtin {
namespace {

size_t StreamingLanes() {
  size_t bytes = 0;
  asm(".arch_extension sme\n rdsvl %0, 1" : "=r"(bytes));
  return bytes / sizeof(float);
}

// Tile 0 adds up outer products. Streaming mode has no gather, so a square of the input goes into
// tile 1 by rows and comes out by columns. Entering and leaving that mode clears every vector.
void Multiply(size_t rows, size_t columns, size_t depth, const void* input, size_t input_stride,
              const void* weights, void* output, size_t output_stride,
              const lf_numerics* numerics) {
  asm volatile(R"(
    .arch_extension sme
    smstart
    ptrue p0.s
    fmov z0.s, 1.0
    ld1w z1.s, p0/z, [%[weights]]
    fmopa za0.s, p0/m, p0/m, z0.s, z1.s
    mov x9, 0
  1:
    whilelo p1.s, x9, %[depth]
    mov x10, %[input]
    mov w12, 0
  2:
    ld1w %{za1h.s[w12, 0]%}, p1/z, [x10, x9, lsl 2]
    add x10, x10, %[input_stride]
    add w12, w12, 1
    cmp x12, %[rows]
    b.lo 2b
    cntp x10, p0, p1.s
    mov w12, 0
  3:
    mov z0.s, p0/m, za1v.s[w12, 0]
    addvl %[weights], %[weights], 1
    ld1w z1.s, p0/z, [%[weights]]
    fmopa za0.s, p0/m, p0/m, z0.s, z1.s
    add w12, w12, 1
    cmp x12, x10
    b.lo 3b
    incw x9
    cmp x9, %[depth]
    b.lo 1b

    ld1rw z1.s, p0/z, [%[min]]
    ld1rw z2.s, p0/z, [%[max]]
    whilelo p1.s, xzr, %[columns]
    mov w12, 0
  4:
    mov z0.s, p0/m, za0h.s[w12, 0]
    fmax z0.s, p0/m, z0.s, z1.s
    fmin z0.s, p0/m, z0.s, z2.s
    st1w z0.s, p1, [%[output]]
    add %[output], %[output], %[output_stride]
    add w12, w12, 1
    cmp x12, %[rows]
    b.lo 4b
    smstop)"
               : [weights] "+&r"(weights), [output] "+&r"(output)
               : [rows] "r"(rows), [columns] "r"(columns), [depth] "r"(depth), [input] "r"(input),
                 [input_stride] "r"(input_stride), [output_stride] "r"(output_stride),
                 [min] "r"(&numerics->output_min), [max] "r"(&numerics->output_max)
               : "cc", "memory", "x9", "x10", "x12", "d8", "d9", "d10", "d11", "d12", "d13", "d14",
                 "d15");
}

}  // namespace

constinit const lf_gemm kSmeGemm = {.packing = VectorTile<StreamingLanes, float>::kPacking,
                                    .run = Multiply};

}  // namespace lanefuzz::builtin
