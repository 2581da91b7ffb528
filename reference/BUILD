load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/toolchain:test.bzl", "unit_test")

package(features = ["precompiled_headers"])

cc_library(
    name = "reference",
    srcs = glob(
        ["*.cc"],
        exclude = ["*_test.cc"],
    ),
    hdrs = glob(
        ["*.h"],
        exclude = ["testing.h"],
    ),
    copts = ["-Wno-pass-failed"],  # loops ask for vectors, which not every build can give
    visibility = ["//testers:users"],
    deps = [
        "//kernels/api",
        "//third_party:fp16",
    ],
)

cc_library(
    name = "testing",
    testonly = True,
    hdrs = ["testing.h"],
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
    name = "formats_test",
    srcs = [
        "blocks_test.cc",
        "mixed_sum_test.cc",
    ],
    deps = [":testing"],
)

unit_test(
    name = "quantized_bounds_test",
    deps = [
        ":testing",
        "//third_party:gemmlowp",
    ],
)
