load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/toolchain:test.bzl", "unit_test")
load("//tools/toolchain:unit.bzl", "one_unit")
load(":tables.bzl", "tables")

package(features = ["precompiled_headers"])

PLATFORM = [
    "installation.cc",
    "platform.cc",
]

tables(
    name = "tables",
    out = "tables.cc",
)

cc_library(
    name = "platform",
    srcs = one_unit(
        name = "platform",
        srcs = PLATFORM + ["tables.cc"],
    ),
    hdrs = [
        "installation.h",
        "options.h",
        "platform.h",
        "tables.h",
    ],
    copts = ["-O1"],
    deps = [
        "//kernels/api",
        "//testers/check",
        "//third_party:json",
    ],
)

unit_test(
    name = "platform_test",
    deps = [":platform"],
)

# Lightly optimized: these files only direct the work, and CLI11 and JSON are slow to optimize. With
# -O0 the linker would keep their slow copies of templates, which triage then runs.
cc_binary(
    name = "lanefuzz",
    srcs = one_unit(
        name = "lanefuzz",
        srcs = glob(
            [
                "*.cc",
                "*.h",
            ],
            exclude = PLATFORM + ["*_test.cc"],
        ),
    ),
    copts = ["-O1"],
    visibility = ["//visibility:public"],
    deps = [
        ":platform",
        "//fuzz/campaign",
        "//fuzz/corpus",
        "//fuzz/reproducer",
        "//kernels/api",
        "//third_party:cli11",
        "//third_party:json",
    ],
)
