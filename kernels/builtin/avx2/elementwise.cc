#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/loops/binary.h"
#include "kernels/builtin/loops/formats.h"
#include "kernels/builtin/loops/softmax.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::avx2 {

constinit const Table<drivers::BinaryMicrokernel> kAdd = {
    {LF_TYPE_F32, kSum<Float<Avx2, float>>},
    {LF_TYPE_BF16, kSum<Float<Avx2, Bfloat>>},
    {LF_TYPE_QS8, kSum<Scaled<Avx2, int8_t>>, LF_REQUANTIZE_F32},
};

constinit const Table<drivers::BinaryMicrokernel> kMul = {
    {LF_TYPE_F32, kProduct<Float<Avx2, float>>},
    {LF_TYPE_BF16, kProduct<Float<Avx2, Bfloat>>},
    {LF_TYPE_QS8, kProduct<Scaled<Avx2, int8_t>>},
};

constinit const Table<drivers::SoftmaxMicrokernel> kSoftmax = {
    {LF_TYPE_F32, kSoftmaxRow<Avx2, Float<Avx2, float>>},
    {LF_TYPE_QU8, kSoftmaxRow<Avx2, Scaled<Avx2, uint8_t>>, LF_REQUANTIZE_F32},
};

}  // namespace lanefuzz::builtin::avx2
