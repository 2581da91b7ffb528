// All that the adapter knows of the library's versions.
#pragma once

// 24.11 or later. Otherwise the adapter fits 20.08, and has only the layers of layer.cc.
#if __has_include(<arm_compute/runtime/NEON/functions/NEMatMul.h>)
#define LF_ACL_CURRENT 1
#else
#define LF_ACL_CURRENT 0
#endif

namespace lanefuzz::acl {

inline constexpr bool kIsCurrent = LF_ACL_CURRENT != 0;

}  // namespace lanefuzz::acl
