#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/loops/attention.h"
#include "kernels/builtin/loops/masked_softmax.h"
#include "kernels/builtin/loops/norm.h"
#include "kernels/builtin/loops/rope.h"

namespace lanefuzz::builtin::avx2 {

constinit const std::initializer_list<Routine> kTransformer = {
    Norm<Avx2, float>("f32-norm-c8", LF_TYPE_F32, "output.c=8"),
    Norm<Avx2, Half, Variance::kOnePass>("f16-norm-c8", LF_TYPE_F16, "output.c=8"),
    Rope<Avx2, float>("f32-rope-c8", LF_TYPE_F32, "pairs=8"),
    Rope<Avx2, Half>("f16-rope-c8", LF_TYPE_F16, "pairs=8"),
    MaskedSoftmax<Avx2, float>("f32-softmax-masked-c8", LF_TYPE_F32, "output.c=8"),
    Attention<Avx2, float>("f32-attention-16x32", LF_TYPE_F32, LF_CACHE_OF("auto")),
    Attention<Avx2, float>("f32-attention-f16-16x32", LF_TYPE_F32, LF_CACHE_OF("f16")),
    Attention<Avx2, float>("f32-attention-q8_0-16x32", LF_TYPE_F32, LF_CACHE_OF("q8_0")),
    Attention<Avx2, Half>("f16-attention-16x32", LF_TYPE_F16, LF_CACHE_OF("auto")),
};

}  // namespace lanefuzz::builtin::avx2
