// RISC-V's 64-bit calling convention, for call.cc alone.
#pragma once

#include <sys/auxv.h>

#include <cstdint>

namespace lanefuzz {

inline constexpr const char* kPreserved[] = {
    "s0",  "s1",   "s2",   "s3",  "s4",  "s5",  "s6",
    "s7",  "s8",   "s9",   "s10", "s11", "fs0", "fs1",
    "fs2", "fs3",  "fs4",  "fs5", "fs6", "fs7", "fs8",
    "fs9", "fs10", "fs11", "gp",  "tp",  "sp",  "the caller's stack",
    "frm"};

// The convention preserves no vector register, nor vl, vtype or vxrm, and promises nothing of them
// on entry. So all get dirt, and a kernel that counts on the default rounding of vxrm goes wrong.
inline uint64_t ExtendedState() { return getauxval(AT_HWCAP) >> ('V' - 'A') & 1; }

}  // namespace lanefuzz

// Its stack holds 0: two arguments, 16: four canaries, 48: the stack pointer of an outer call,
// 56: frm, 64: gp, tp and the other saved registers.
asm(R"(
  .pushsection .text
  .option push
  .option norelax  # the linker would reach data through gp, which a kernel may have broken
  .option arch, +v, +d
  .local lanefuzz_stack
  .comm lanefuzz_stack, 8, 8
  .macro lanefuzz_saved do
    .set .Lsaved, 64
    .irp r, gp, tp, ra, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11
      \do \r, .Lsaved(sp)
      .cfi_rel_offset \r, .Lsaved
      .set .Lsaved, .Lsaved + 8
    .endr
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
      f\do fs\n, .Lsaved(sp)
      .set .Lsaved, .Lsaved + 8
    .endr
  .endm
  .set .Lchanged, 24
  .macro lanefuzz_note difference
    sd \difference, .Lchanged(a1)
    .set .Lchanged, .Lchanged + 8
  .endm
  .globl lanefuzz_call
  .hidden lanefuzz_call
  .type lanefuzz_call, %function
  .p2align 2
lanefuzz_call:
  .cfi_startproc
  addi sp, sp, -288
  .cfi_adjust_cfa_offset 288
  lanefuzz_saved sd
  lla t0, lanefuzz_stack
  ld t1, (t0)
  sd t1, 48(sp)
  sd sp, (t0)
  frrm t1
  sd t1, 56(sp)
  .irp at, 0, 8
    ld t1, 288 + \at(sp)
    sd t1, \at(sp)
  .endr
  li t0, 0x5ca1ab1e00000000  # no address, so that a kernel that uses one faults
  .irp at, 16, 24, 32, 40
    sd t0, \at(sp)
  .endr
  ld t1, 304(sp)
  ld t2, 8(t1)
  ld t3, 16(t1)
  ld t1, (t1)
  beqz t3, 1f
  vsetvli t3, zero, e64, m8, ta, ma
  .irp n, 0, 8, 16, 24
    vmv.v.x v\n, t2
  .endr
  vsetivli zero, 1, e16, m1, ta, ma
  ori t3, t2, 2
  csrw vxrm, t3
1:
  .irp r, ft0, ft1, ft2, ft3, ft4, ft5, ft6, ft7, ft8, ft9, ft10, ft11, fa0, fa1, fa2, fa3, fa4, fa5, fa6, fa7
    fmv.d.x \r, t2
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    addi s\n, t0, \n + 1
    addi t3, t2, -1 - \n
    fmv.d.x fs\n, t3
  .endr
  .irp n, 0, 3, 4, 5, 6
    mv t\n, t2
  .endr
  jalr t1

  mv a2, sp
  lla t0, lanefuzz_stack
  ld sp, (t0)
  ld t1, 48(sp)
  sd t1, (t0)
  ld a1, 304(sp)
  ld t2, 8(a1)
  li t0, 0x5ca1ab1e00000000
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    addi t1, t0, \n + 1
    xor t1, t1, s\n
    lanefuzz_note t1
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    addi t1, t2, -1 - \n
    fmv.x.d t3, fs\n
    xor t1, t1, t3
    lanefuzz_note t1
  .endr
  ld t1, 64(sp)
  xor t1, t1, gp
  lanefuzz_note t1
  ld t1, 72(sp)
  xor t1, t1, tp
  lanefuzz_note t1
  xor t1, a2, sp
  lanefuzz_note t1
  li t1, 0
  .irp at, 16, 24, 32, 40
    ld t3, \at(sp)
    xor t3, t3, t0
    or t1, t1, t3
  .endr
  lanefuzz_note t1
  ld t3, 56(sp)
  fsrm t1, t3
  xor t1, t1, t3
  lanefuzz_note t1
  lanefuzz_saved ld
  addi sp, sp, 288
  .cfi_adjust_cfa_offset -288
  ret
  .cfi_endproc
  .size lanefuzz_call, . - lanefuzz_call
  .option pop
  .popsection
)");
