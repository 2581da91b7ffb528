load("@rules_cc//cc:defs.bzl", "cc_library")

exports_files([
    "golden/abi.c",
    "golden/v1/lanefuzz.h",
    "lanefuzz.h",
])

# Users write <lanefuzz.h>.
cc_library(
    name = "api",
    hdrs = ["lanefuzz.h"],
    includes = ["."],
    visibility = ["//visibility:public"],
)
