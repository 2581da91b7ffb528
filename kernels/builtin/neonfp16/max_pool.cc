#include "kernels/builtin/loops/max_pool.h"

#include "kernels/builtin/neonfp16/lanes.h"
#include "kernels/builtin/tables.h"

namespace lanefuzz::builtin::neonfp16 {

constinit const Table<lf_depthwise> kMaxPool = {
    {LF_TYPE_F16, kMaximum<NeonFp16::Floats, float16_t, 2>},
};

}  // namespace lanefuzz::builtin::neonfp16
