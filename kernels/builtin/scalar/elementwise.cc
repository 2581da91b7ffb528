#include "kernels/builtin/loops/binary.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/softmax.h"
#include "kernels/builtin/scalar/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {

constinit const Table<drivers::BinaryMicrokernel> kAdd = {
    {LF_TYPE_F32, kSum<Float<Scalar, float>>},
    {LF_TYPE_BF16, kSum<Float<Scalar, Bfloat>>},
    {LF_TYPE_QS8, kSum<Scaled<Scalar, int8_t>>, LF_REQUANTIZE_F32},
    {LF_TYPE_QU8, kSum<Scaled<Scalar, uint8_t>>, LF_REQUANTIZE_F32},
};

constinit const Table<drivers::BinaryMicrokernel> kMul = {
    {LF_TYPE_F32, kProduct<Float<Scalar, float>>},
    {LF_TYPE_BF16, kProduct<Float<Scalar, Bfloat>>},
    {LF_TYPE_QS8, kProduct<Scaled<Scalar, int8_t>>},
    {LF_TYPE_QU8, kProduct<Scaled<Scalar, uint8_t>>},
};

constinit const Table<drivers::SoftmaxMicrokernel> kSoftmax = {
    {LF_TYPE_F32, kSoftmaxRow<Scalar, Float<Scalar, float>>},
    {LF_TYPE_QU8, kSoftmaxRow<Scalar, Scaled<Scalar, uint8_t>>, LF_REQUANTIZE_F32},
};

}  // namespace lanefuzz::builtin::scalar
