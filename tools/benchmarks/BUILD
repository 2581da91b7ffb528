load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/toolchain:test.bzl", "unit_test")
load("//tools/toolchain:unit.bzl", "one_unit")

package(features = ["precompiled_headers"])

# Unoptimized where a file only directs the work.
cc_library(
    name = "run",
    srcs = ["run.cc"],
    hdrs = ["run.h"],
    copts = ["-O0"],
    deps = ["//testers/worker:client"],
)

cc_library(
    name = "plain_instance",
    srcs = ["plain_instance.cc"],
    hdrs = ["plain_instance.h"],
    visibility = ["//tools/benchmarks:__subpackages__"],
    deps = [
        ":run",
        "//testers/check",
    ],
)

cc_library(
    name = "alterations",
    srcs = one_unit(
        name = "alterations",
        srcs = [
            "fault.cc",
            "mutation.cc",
            "population.cc",
            "subjects.cc",
            "workshop.cc",
        ],
    ),
    hdrs = [
        "fault.h",
        "mutation.h",
        "population.h",
        "subjects.h",
        "workshop.h",
    ],
    copts = ["-O0"],
    deps = [
        ":run",
        "//fuzz/campaign",
        "//third_party:json",
    ],
)

cc_binary(
    name = "bench",
    srcs = one_unit(
        name = "bench",
        srcs = [
            "bench.h",
            "build.h",
            "campaign.cc",
            "faults.cc",
            "hunts.cc",
            "hunts.h",
            "kernels.cc",
            "main.cc",
            "mutants.cc",
            "processor_time.cc",
            "processor_time.h",
            "scaling.cc",
            "search.cc",
            "search.h",
            "statistics.h",
            "throughput.cc",
            "triage.cc",
        ],
    ),
    copts = ["-O0"],
    tags = ["manual"],
    deps = [
        ":alterations",
        ":plain_instance",
        "//fuzz/campaign",
        "//third_party:benchmark",
        "//third_party:cli11",
        "//third_party:json",
        "//tools/benchmarks/triage:scoring",
    ],
)

unit_test(
    name = "alterations_test",
    deps = [
        ":alterations",
        "@googletest//:gmock",
    ],
)
