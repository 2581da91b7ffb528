// RISC-V's vectors, in groups of two registers. Each operation says how many lanes it works on.
#include <riscv_vector.h>

#include "kernels/builtin/scalable/rows.h"

namespace lanefuzz::builtin {
namespace {

size_t All() { return __riscv_vsetvlmax_e32m2(); }

struct Rvv {
  static constexpr size_t kRegisters = 2;
  static size_t Lanes() { return All(); }

  template <typename V>
  struct Merging {
    using Vector = V;

    static V Merge(V fresh, size_t n, V old) { return __riscv_vmv_v_tu(old, fresh, n); }
  };

  struct Floats : Merging<vfloat32m2_t> {
    static Vector Splat(float lane) { return __riscv_vfmv_v_f_f32m2(lane, All()); }
    static Vector Add(Vector a, Vector b) { return __riscv_vfadd(a, b, All()); }
    static Vector Scale(Vector a, Vector b) { return __riscv_vfmul(a, b, All()); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) {
      return __riscv_vfmacc(sum, a, b, All());
    }
    static float Sum(Vector v) { return __riscv_vfmv_f(__riscv_vfredusum(v, One(0), All())); }
    static float Greatest(Vector v) {
      return __riscv_vfmv_f(__riscv_vfredmax(v, One(-kInfinity), All()));
    }
    static Vector IfLess(Vector a, Vector b, Vector then, Vector otherwise) {
      return __riscv_vmerge(otherwise, then, __riscv_vmflt(a, b, All()), All());
    }
    static Vector Load(const float* from, size_t n) { return __riscv_vle32_v_f32m2(from, n); }
    static void Store(float* to, Vector v, size_t n) { __riscv_vse32(to, v, n); }

   private:
    static vfloat32m1_t One(float lane) { return __riscv_vfmv_s_f_f32m1(lane, 1); }
  };

  struct Ints : Merging<vint32m2_t> {
    static Vector Splat(int32_t lane) { return __riscv_vmv_v_x_i32m2(lane, All()); }
    static Vector Add(Vector a, Vector b) { return __riscv_vadd(a, b, All()); }
    static Vector MulAdd(Vector a, Vector b, Vector sum) { return __riscv_vmacc(sum, a, b, All()); }
    static int32_t Sum(Vector v) {
      return __riscv_vmv_x(__riscv_vredsum(v, __riscv_vmv_s_x_i32m1(0, 1), All()));
    }
    static Vector Load(const int32_t* from, size_t n) { return __riscv_vle32_v_i32m2(from, n); }
    static Vector Load(const int8_t* from, size_t n) {
      return __riscv_vsext_vf4(__riscv_vle8_v_i8mf2(from, n), n);
    }
    static void Store(int8_t* to, Vector v, size_t n) {
      __riscv_vse8(to, __riscv_vncvt_x(__riscv_vncvt_x(v, n), n), n);
    }
    static Vector Nibble(Vector v, int which) {
      return __riscv_vand(__riscv_vsra(v, 4 * which, All()), 15, All());
    }
    static Vector ShiftLeft(Vector v, int bits) { return __riscv_vsll(v, bits, All()); }
    static vfloat32m2_t Scale(Vector v, vfloat32m2_t by) {
      return Floats::Scale(__riscv_vfcvt_f(v, All()), by);
    }
    static Vector Round(vfloat32m2_t v) { return __riscv_vfcvt_x(v, All()); }
    static vfloat32m2_t AsFloats(Vector v) { return __riscv_vreinterpret_f32m2(v); }
  };
};

}  // namespace

constinit const ScalableKernels kRvv = Rows<Scalable<Rvv>>::kAll;

}  // namespace lanefuzz::builtin
