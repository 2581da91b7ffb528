load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/toolchain:test.bzl", "unit_test")

package(default_visibility = [
    "//testers:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "operands",
    hdrs = [
        "operands.h",
        "vectorized.h",
        "window.h",
    ],
    deps = ["//kernels/api"],
)

cc_library(
    name = "reference",
    srcs = [
        "add.cc",
        "avg_pool.cc",
        "broadcast.h",
        "conv.cc",
        "depthwise_conv.cc",
        "float_sum.cc",
        "float_sum.h",
        "fully_connected.cc",
        "max_pool.cc",
        "mul.cc",
        "output.cc",
        "output.h",
        "requantization.cc",
        "requantization.h",
        "softmax.cc",
        "sum.cc",
        "sum.h",
        "survey.cc",
        "taps.h",
    ],
    hdrs = [
        "add.h",
        "avg_pool.h",
        "conv.h",
        "conv_hwc2chw.h",
        "deconv.h",
        "depthwise_conv.h",
        "exponential.h",
        "fully_connected.h",
        "max_pool.h",
        "mul.h",
        "rounding.h",
        "softmax.h",
        "survey.h",
    ],
    copts = ["-Wno-pass-failed"],  # loops ask for vectors, which not every build can give
    deps = [
        ":operands",
        "//third_party:fp16",
    ],
)

cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["testing.h"],
    visibility = ["//visibility:private"],
    deps = [":reference"],
)

unit_test(
    name = "operators_test",
    deps = [":testing"],
)

unit_test(
    name = "float_bounds_test",
    deps = [":testing"],
)

unit_test(
    name = "quantized_bounds_test",
    deps = [
        ":testing",
        "//third_party:gemmlowp",
    ],
)
