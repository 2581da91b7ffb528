#include "kernels/builtin/loops/max_pool.h"

#include "kernels/builtin/scalar/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::scalar {

constinit const Table<lf_depthwise> kMaxPool = {
    {LF_TYPE_F32, kMaximum<Scalar::Floats, float, 2>},
    {LF_TYPE_F16, kMaximum<Scalar::Floats, Half, 2>},
    {LF_TYPE_U8, kMaximum<Scalar::Bytes<uint8_t>, uint8_t, 2>},
    {LF_TYPE_S8, kMaximum<Scalar::Bytes<int8_t>, int8_t, 2>},
};

}  // namespace lanefuzz::builtin::scalar
