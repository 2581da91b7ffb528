#include "kernels/builtin/loops/max_pool.h"

#include "kernels/builtin/sse41/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::sse41 {

constinit const Table<lf_depthwise> kMaxPool = {
    {LF_TYPE_F32, kMaximum<Sse41::Floats, float, 2>},
    {LF_TYPE_U8, kMaximum<Sse41::Bytes<uint8_t>, uint8_t, 1>},
    {LF_TYPE_S8, kMaximum<Sse41::Bytes<int8_t>, int8_t, 1>},
};

}  // namespace lanefuzz::builtin::sse41
