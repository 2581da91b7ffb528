#include "kernels/builtin/loops/max_pool.h"

#include "kernels/builtin/avx2/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::avx2 {

constinit const Table<lf_depthwise> kMaxPool = {
    {LF_TYPE_F32, kMaximum<Avx2::Floats, float, 2>},
    {LF_TYPE_F16, kMaximum<Avx2::Floats, Half, 2>},
    {LF_TYPE_U8, kMaximum<Avx2::Bytes<uint8_t>, uint8_t, 1>},
    {LF_TYPE_S8, kMaximum<Avx2::Bytes<int8_t>, int8_t, 1>},
};

}  // namespace lanefuzz::builtin::avx2
