// Arm's 64-bit calling convention, for call.cc alone.
#pragma once

#include <sys/auxv.h>

namespace lanefuzz {

inline constexpr const char* kPreserved[] = {
    "x19",  "x20", "x21", "x22", "x23", "x24", "x25",
    "x26",  "x27", "x28", "x29", "d8",  "d9",  "d10",
    "d11",  "d12", "d13", "d14", "d15", "sp",  "the caller's stack",
    "FPCR", "SVCR"};

// Bit 0: SME has streaming mode and ZA, which must both be off again. SVCR holds them.
// Bit 1: SVE has longer vectors and predicates, which get dirt too.
inline uint64_t ExtendedState() {
  return ((getauxval(AT_HWCAP2) & HWCAP2_SME) != 0 ? 1 : 0) |
         ((getauxval(AT_HWCAP) & HWCAP_SVE) != 0 ? 2 : 0);
}

}  // namespace lanefuzz

// Its stack holds 0: two arguments, 16: four canaries, 48: the stack pointer of an outer call,
// 56: FPCR, 64: the saved registers.
asm(R"(
  .pushsection .text
  .local lanefuzz_stack
  .comm lanefuzz_stack, 8, 8
  .macro lanefuzz_saved do
    .set .Lsaved, 64
    .irp r, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, x30, d8, d9, d10, d11, d12, d13, d14, d15
      \do \r, [sp, .Lsaved]
      .cfi_rel_offset \r, .Lsaved
      .set .Lsaved, .Lsaved + 8
    .endr
  .endm
  .set .Lchanged, 24
  .macro lanefuzz_note difference
    str \difference, [x1, .Lchanged]
    .set .Lchanged, .Lchanged + 8
  .endm
  .globl lanefuzz_call
  .hidden lanefuzz_call
  .type lanefuzz_call, %function
  .p2align 4
lanefuzz_call:
  .cfi_startproc
  sub sp, sp, 224
  .cfi_adjust_cfa_offset 224
  lanefuzz_saved str
  adrp x9, lanefuzz_stack
  ldr x10, [x9, :lo12:lanefuzz_stack]
  mrs x11, fpcr
  stp x10, x11, [sp, 48]
  mov x10, sp
  str x10, [x9, :lo12:lanefuzz_stack]
  ldp x10, x11, [sp, 224]
  stp x10, x11, [sp]
  mov x9, 0x5ca1000000000000  // no address, so that a kernel that uses one faults
  movk x9, 0xab1e, lsl 32
  stp x9, x9, [sp, 16]
  stp x9, x9, [sp, 32]
  ldr x10, [sp, 240]
  ldr x12, [x10, 16]
  ldp x17, x10, [x10]
  .irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
    add x\n, x9, \n
  .endr
  tbnz x12, 1, 1f
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    dup v\n\().2d, x10
  .endr
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    sub x11, x10, \n
    mov v\n\().d[0], x11
  .endr
  b 2f
1:
  .arch_extension sve
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    dup z\n\().d, x10
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    ptrue p\n\().b, vl3
  .endr
  wrffr p0.b
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    sub x11, x10, \n
    mov z\n\().d, p0/m, x11
  .endr
2:
  .irp n, 8, 9, 11, 12, 13, 14, 15, 16, 18
    mov x\n, x10
  .endr
  blr x17

  mov x2, sp
  adrp x9, lanefuzz_stack
  ldr x3, [x9, :lo12:lanefuzz_stack]
  mov sp, x3
  ldp x10, x11, [sp, 48]
  str x10, [x9, :lo12:lanefuzz_stack]
  ldr x1, [sp, 240]
  ldp x10, x12, [x1, 8]
  mov x9, 0x5ca1000000000000
  movk x9, 0xab1e, lsl 32
  .irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29
    add x4, x9, \n
    eor x4, x4, x\n
    lanefuzz_note x4
  .endr
  .irp n, 8, 9, 10, 11, 12, 13, 14, 15
    sub x4, x10, \n
    fmov x5, d\n
    eor x4, x4, x5
    lanefuzz_note x4
  .endr
  eor x4, x2, x3
  lanefuzz_note x4
  mov x4, 0
  .irp at, 16, 24, 32, 40
    ldr x5, [sp, \at]
    eor x5, x5, x9
    orr x4, x4, x5
  .endr
  lanefuzz_note x4
  mrs x4, fpcr
  eor x4, x4, x11
  lanefuzz_note x4
  cbz x4, 1f
  msr fpcr, x11
1:
  and x12, x12, 1
  cbz x12, 1f
  mrs x12, s3_3_c4_c2_2  // SVCR
  cbz x12, 1f
  msr s3_3_c4_c2_2, xzr
1:
  lanefuzz_note x12
  lanefuzz_saved ldr
  add sp, sp, 224
  .cfi_adjust_cfa_offset -224
  ret
  .cfi_endproc
  .size lanefuzz_call, . - lanefuzz_call
  .popsection
)");
