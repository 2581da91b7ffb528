load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/toolchain:test.bzl", "unit_test")

package(features = ["precompiled_headers"])

cc_library(
    name = "recorder",
    srcs = ["recorder.cc"],
    hdrs = [
        "recorder.h",
        "terms.h",
    ],
    visibility = [
        "//fuzz/reproducer:__pkg__",
        "//kernels:__subpackages__",
    ],
    deps = ["//kernels/api"],
)

unit_test(
    name = "recorder_test",
    deps = [":recorder"],
)
