load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/toolchain:test.bzl", "unit_test")
load("//tools/toolchain:unit.bzl", "one_unit")

cc_library(
    name = "planted",
    srcs = ["planted.cc"],
    hdrs = ["planted.h"],
    deps = ["//testers/case"],
)

cc_binary(
    name = "planted.so",
    srcs = ["plugin.cc"],
    linkshared = True,
    deps = [
        ":planted",
        "//kernels/api",
    ],
)

cc_library(
    name = "scoring",
    srcs = one_unit(
        name = "scoring",
        srcs = [
            "score.cc",
            "truth.cc",
        ],
    ),
    hdrs = [
        "score.h",
        "truth.h",
    ],
    copts = ["-O0"],
    visibility = ["//tools/benchmarks:__pkg__"],
    deps = [
        ":planted",
        "//fuzz/triage",
    ],
)

unit_test(
    name = "scoring_test",
    data = [
        ":planted.so",
        "//testers/worker",
    ],
    tags = ["plugin"],
    deps = [":scoring"],
)
