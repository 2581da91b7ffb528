// Arm's SVE: a predicate picks the lanes of a partial vector.
#include <arm_sve.h>

#include "kernels/builtin/scalable/rows.h"

namespace lanefuzz::builtin {
namespace {

svbool_t All() { return svptrue_b32(); }
svbool_t First(size_t n) { return svwhilelt_b32(size_t{0}, n); }

struct Sve {
  static constexpr size_t kRegisters = 1;
  static size_t Lanes() { return svcntw(); }

  template <typename Lane, typename V>
  struct Arithmetic {
    using Vector = V;

    static V Add(V a, V b) { return svadd_x(All(), a, b); }
    static V MulAdd(V a, V b, V sum) { return svmla_x(All(), sum, a, b); }
    static V Merge(V fresh, size_t n, V old) { return svsel(First(n), fresh, old); }
    static Lane Sum(V v) { return static_cast<Lane>(svaddv(All(), v)); }
    static V Load(const Lane* from, size_t n) { return svld1(First(n), from); }
  };

  struct Floats : Arithmetic<float, svfloat32_t> {
    static Vector Splat(float lane) { return svdup_f32(lane); }
    static Vector Scale(Vector a, Vector b) { return svmul_x(All(), a, b); }
    static float Greatest(Vector v) { return svmaxv(All(), v); }
    static Vector IfLess(Vector a, Vector b, Vector then, Vector otherwise) {
      return svsel(svcmplt(All(), a, b), then, otherwise);
    }
    static void Store(float* to, Vector v, size_t n) { svst1(First(n), to, v); }
  };

  struct Ints : Arithmetic<int32_t, svint32_t> {
    using Arithmetic::Load;

    static Vector Splat(int32_t lane) { return svdup_s32(lane); }
    static Vector Load(const int8_t* from, size_t n) { return svld1sb_s32(First(n), from); }
    static void Store(int8_t* to, Vector v, size_t n) { svst1b(First(n), to, v); }
    static Vector Nibble(Vector v, int which) {
      return svand_x(All(), svasr_x(All(), v, 4 * which), 15);
    }
    static Vector ShiftLeft(Vector v, int bits) { return svlsl_x(All(), v, bits); }
    static svfloat32_t Scale(Vector v, svfloat32_t by) {
      return Floats::Scale(svcvt_f32_x(All(), v), by);
    }
    static Vector Round(svfloat32_t v) { return svcvt_s32_x(All(), svrintn_x(All(), v)); }
    static svfloat32_t AsFloats(Vector v) { return svreinterpret_f32(v); }
  };
};

}  // namespace

constinit const ScalableKernels kSve = Rows<Scalable<Sve>>::kAll;

}  // namespace lanefuzz::builtin
