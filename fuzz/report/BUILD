load("@rules_cc//cc:defs.bzl", "cc_library")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:plugin.bzl", "lanefuzz_plugin")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "report",
    exclude = ["hostile_plugin.cc"],
    deps = [
        "//fuzz/triage",
        "//third_party:json",
    ],
)

cc_library(
    name = "hostile_kernel",
    srcs = ["hostile_plugin.cc"],
    deps = ["//kernels/api"],
    alwayslink = True,
)

lanefuzz_plugin(
    name = "hostile",
    deps = [":hostile_kernel"],
)

unit_test(
    name = "report_test",
    data = ["golden/report.json"],
    deps = [
        ":report",
        "@googletest//:gmock",
    ],
)
