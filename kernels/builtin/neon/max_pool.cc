#include "kernels/builtin/loops/max_pool.h"

#include "kernels/builtin/neon/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::neon {

constinit const Table<lf_depthwise> kMaxPool = {
    {LF_TYPE_F32, kMaximum<Neon::Floats, float, 2>},
    {LF_TYPE_F16, kMaximum<Neon::Floats, Half, 2>},
    {LF_TYPE_U8, kMaximum<Neon::Bytes<uint8_t>, uint8_t, 1>},
    {LF_TYPE_S8, kMaximum<Neon::Bytes<int8_t>, int8_t, 1>},
};

}  // namespace lanefuzz::builtin::neon
