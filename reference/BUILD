load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//testers:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "operands",
    hdrs = [
        "operands.h",
        "window.h",
    ],
    deps = ["//kernels/api"],
)

cc_library(
    name = "reference",
    srcs = [
        "conv.cc",
        "depthwise_conv.cc",
        "float_sum.cc",
        "float_sum.h",
        "fully_connected.cc",
        "max_pool.cc",
        "output.h",
        "requantization.cc",
        "requantization.h",
        "sum.cc",
        "sum.h",
        "survey.cc",
        "survey.h",
        "taps.h",
    ],
    hdrs = [
        "conv.h",
        "conv_hwc2chw.h",
        "depthwise_conv.h",
        "fully_connected.h",
        "max_pool.h",
        "rounding.h",
    ],
    deps = [
        ":operands",
        "//third_party:fp16",
    ],
)
