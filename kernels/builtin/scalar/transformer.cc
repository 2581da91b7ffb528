#include "kernels/builtin/loops/attention.h"
#include "kernels/builtin/loops/masked_softmax.h"
#include "kernels/builtin/loops/norm.h"
#include "kernels/builtin/loops/rope.h"
#include "kernels/builtin/scalar/lanes.h"

namespace lanefuzz::builtin::scalar {

constinit const std::initializer_list<Routine> kTransformer = {
    Norm<Scalar, float>("f32-norm-c1", LF_TYPE_F32, "output.c=1"),
    Norm<Scalar, Bfloat>("bf16-norm-c1", LF_TYPE_BF16, "output.c=1"),
    Rope<Scalar, float>("f32-rope-c1", LF_TYPE_F32, "pairs=1"),
    Rope<Scalar, Bfloat>("bf16-rope-c1", LF_TYPE_BF16, "pairs=1"),
    MaskedSoftmax<Scalar, float>("f32-softmax-masked-c1", LF_TYPE_F32, "output.c=1"),
    Attention<Scalar, float>("f32-attention-16x32", LF_TYPE_F32, LF_CACHE_OF("auto")),
    Attention<Scalar, float>("f32-attention-q4_0-16x32", LF_TYPE_F32, LF_CACHE_OF("q4_0")),
    Attention<Scalar, Bfloat>("bf16-attention-16x32", LF_TYPE_BF16, LF_CACHE_OF("auto")),
};

}  // namespace lanefuzz::builtin::scalar
