load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "report",
    exclude = ["hostile_plugin.cc"],
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//testers/triage",
        "//third_party:json",
    ],
)

cc_binary(
    name = "hostile.so",
    srcs = ["hostile_plugin.cc"],
    linkshared = True,
    deps = ["//kernels/api"],
)

unit_test(
    name = "report_test",
    data = ["golden/report.json"],
    deps = [
        ":report",
        "@googletest//:gmock",
    ],
)
