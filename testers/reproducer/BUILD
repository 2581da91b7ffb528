load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

# The part that runs in a worker.
cc_library(
    name = "scribe",
    srcs = ["scribe.cc"],
    hdrs = ["scribe.h"],
    visibility = ["//testers/worker:__pkg__"],
    deps = ["//testers/check"],
)

folder_library(
    name = "reproducer",
    exclude = [
        "faulty_plugin.cc",
        "scribe.cc",
        "scribe.h",
    ],
    deps = [
        ":scribe",
        "//testers/triage",
    ],
)

cc_binary(
    name = "faulty.so",
    testonly = True,
    srcs = ["faulty_plugin.cc"],
    linkshared = True,
    deps = ["//kernels/recorder"],
)

unit_test(
    name = "reproducer_test",
    size = "medium",
    srcs = glob(["*_test.cc"]),
    data = [
        ":faulty.so",
        "//kernels/onednn:onednn.so",
        "//kernels/xnnpack:xnnpack.so",
        "//testers/worker",
    ],
    tags = ["plugin"],
    deps = [":reproducer"],
)
