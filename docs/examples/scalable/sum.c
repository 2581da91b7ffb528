/* A sum of each row, written on a machine with vectors of 256 bits. It steps by their 8 floats. */
#include <lanefuzz.h>

#if defined(__aarch64__)
#include <arm_sve.h>
#define VECTORS LF_VECTORS_SVE
#define ISA "sve"
static float SumOfVector(const float* x, size_t left) {
  const svbool_t lanes = svwhilelt_b32_u64(0, left);
  return svaddv(lanes, svld1(lanes, x));
}
#else
#include <riscv_vector.h>
#define VECTORS LF_VECTORS_RVV
#define ISA "rvv"
static float SumOfVector(const float* x, size_t left) {
  const size_t most = __riscv_vsetvlmax_e32m1(), lanes = left < most ? left : most;
  const vfloat32m1_t zero = __riscv_vfmv_s_f_f32m1(0, 1);
  return __riscv_vfmv_f(__riscv_vfredusum(__riscv_vle32_v_f32m1(x, lanes), zero, lanes));
}
#endif

static const char* Run(void* state, const lf_call* call) {
  (void)state;
  const size_t rows = call->input->shape[0], count = call->input->shape[1];
  if (call->input->rank != 2 || call->output->shape[0] != rows || call->output->shape[1] != 1)
    return "it sums the rows of a matrix";
  for (size_t row = 0; row < rows; ++row) {
    const float* x = (const float*)call->input->data + row * count;
    float sum = 0;
    for (size_t i = 0; i < count; i += 8) sum += SumOfVector(x + i, count - i);
    ((float*)call->output->data)[row] = sum;
  }
  return NULL;
}

LF_PLUGIN(host) {
  lf_add_kernel(
      host,
      (lf_kernel){
          .name = "f32-sum-" ISA, .op = "reduce", .isa = ISA, .run = Run, .vectors = VECTORS},
      (lf_contract){.domain = "function == sum and shape.1 >= 1 and shape.2 == 0 and shape.3 == 0 "
                              "and shape.4 == 0 and shape.5 == 0 and dense"});
}
