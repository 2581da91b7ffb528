load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "drivers",
    srcs = [
        "block_dot.cc",
        "blocks.cc",
        "channelwise.cc",
        "driver.cc",
        "driver.h",
        "elementwise.cc",
        "gemm.cc",
        "igemm.cc",
        "indirection.cc",
        "indirection.h",
        "loop_nest.h",
        "moves.cc",
        "planar.cc",
        "reduce.cc",
        "rows.h",
        "staging.h",
        "unary.cc",
        "weights.cc",
        "weights.h",
    ],
    hdrs = [
        "blocks.h",
        "drivers.h",
        "elementwise.h",
        "planar.h",
        "views.h",
    ],
    copts = ["-fno-exceptions"],
    visibility = [
        "//fuzz:__subpackages__",
        "//kernels:__subpackages__",
        "//testers/check:__pkg__",
        "//tools:__subpackages__",
    ],
    deps = [
        "//kernels/api",
        "//third_party:fp16",
    ],
)
