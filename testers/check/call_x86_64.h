// The System V calling convention, for call.cc alone.
#pragma once

namespace lanefuzz {

inline constexpr const char* kPreserved[] = {"rbx",
                                             "rbp",
                                             "r12",
                                             "r13",
                                             "r14",
                                             "r15",
                                             "rsp",
                                             "the caller's stack",
                                             "the direction flag",
                                             "the alignment-check flag",
                                             "MXCSR",
                                             "the x87 control word",
                                             "the x87 stack"};

// AVX-512 has more registers to dirty.
inline uint64_t ExtendedState() { return __builtin_cpu_supports("avx512vl") != 0 ? 1 : 0; }

}  // namespace lanefuzz

// Its stack holds 0: four arguments, 32: four canaries, 64: the stack pointer of an outer call,
// 72: MXCSR, 76: the x87 control word, 80: a spare word, 88: the saved registers.
// Vectors get dirt in their low 128 bits only, since more would slow every SSE instruction down.
asm(R"(
  .pushsection .text
  .local lanefuzz_stack
  .comm lanefuzz_stack, 8, 8
  .globl lanefuzz_call
  .hidden lanefuzz_call
  .type lanefuzz_call, @function
  .p2align 4
lanefuzz_call:
  .cfi_startproc
  .irp r, rbx, rbp, r12, r13, r14, r15
    push %\r
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\r, 0
  .endr
  sub $88, %rsp
  .cfi_adjust_cfa_offset 88
  mov lanefuzz_stack(%rip), %rax
  mov %rax, 64(%rsp)
  mov %rsp, lanefuzz_stack(%rip)
  stmxcsr 72(%rsp)
  fnstcw 76(%rsp)
  movabs $0x5ca1ab1e7e57ed00, %rax  # no address, so that a kernel that uses one faults
  .irp at, 0, 8, 16, 24
    mov 144+\at(%rsp), %r10
    mov %r10, \at(%rsp)
    mov %rax, 32+\at(%rsp)
  .endr
  .irp r, rbx, rbp, r12, r13, r14, r15
    inc %rax
    mov %rax, %\r
  .endr
  mov 176(%rsp), %r11
  mov 8(%r11), %rax
  mov %rax, %r10
  movq %rax, %xmm0
  punpcklqdq %xmm0, %xmm0
  .irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movaps %xmm0, %xmm\n
  .endr
  cmpq $0, 16(%r11)
  je 1f
  .irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
    vmovaps %xmm0, %xmm\n
  .endr
  .irp n, 1, 2, 3, 4, 5, 6, 7
    kmovw %eax, %k\n
  .endr
1:
  call *(%r11)

  mov %rsp, %rdx
  mov lanefuzz_stack(%rip), %rsp
  pushfq
  pop %r8
  mov 64(%rsp), %rcx
  mov %rcx, lanefuzz_stack(%rip)
  mov %rax, %rsi
  mov 176(%rsp), %rdi
  .set .Lchanged, 24
  .macro lanefuzz_note difference
    mov \difference, .Lchanged(%rdi)
    .set .Lchanged, .Lchanged + 8
  .endm
  movabs $0x5ca1ab1e7e57ed00, %rax
  mov %rax, %rcx
  .irp r, rbx, rbp, r12, r13, r14, r15
    inc %rcx
    xor %rcx, %\r
    lanefuzz_note %\r
  .endr
  xor %rsp, %rdx
  lanefuzz_note %rdx
  xor %edx, %edx
  .irp at, 32, 40, 48, 56
    mov \at(%rsp), %rcx
    xor %rax, %rcx
    or %rcx, %rdx
  .endr
  lanefuzz_note %rdx
  .irp flag, 0x400, 0x40000
    mov %r8, %rdx
    and $\flag, %edx
    lanefuzz_note %rdx
    jz 1f
    xor %rdx, %r8
    push %r8
    popfq
1:
  .endr
  stmxcsr 80(%rsp)
  mov 80(%rsp), %edx
  xor 72(%rsp), %edx
  and $0xffc0, %edx  # the rest says which exceptions occurred
  lanefuzz_note %rdx
  jz 1f
  ldmxcsr 72(%rsp)
1:
  fnstcw 80(%rsp)
  movzwl 80(%rsp), %edx
  xor 76(%rsp), %dx
  lanefuzz_note %rdx
  jz 1f
  fnclex
  fldcw 76(%rsp)
1:
  fxam  # MMX without emms fills the stack too
  fnstsw %ax
  and $0x4500, %eax
  xor $0x4100, %eax
  lanefuzz_note %rax
  jz 1f
  fninit
  fldcw 76(%rsp)
1:
  mov %rsi, %rax
  add $88, %rsp
  .cfi_adjust_cfa_offset -88
  .irp r, r15, r14, r13, r12, rbp, rbx
    pop %\r
    .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .size lanefuzz_call, . - lanefuzz_call
  .popsection
)");
