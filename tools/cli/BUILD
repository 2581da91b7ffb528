load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/toolchain:unit.bzl", "one_unit")

# Unoptimized: these files only direct the work, and CLI11 and JSON are slow to optimize.
cc_binary(
    name = "lanefuzz",
    srcs = one_unit(
        name = "lanefuzz",
        srcs = glob(
            [
                "*.cc",
                "*.h",
            ],
            exclude = ["*_test.cc"],
        ),
    ),
    copts = ["-O0"],
    visibility = ["//visibility:public"],
    deps = [
        "//kernels/api",
        "//fuzz/reproducer",
        "//third_party:cli11",
        "//third_party:json",
        "//fuzz/campaign",
        "//fuzz/corpus",
    ],
)
