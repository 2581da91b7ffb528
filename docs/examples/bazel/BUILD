load("@lanefuzz//:defs.bzl", "lanefuzz_kernels")
load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "gemm",
    srcs = ["gemm.c"],
    hdrs = ["gemm.h"],
)

lanefuzz_kernels(
    name = "kernels",
    srcs = ["glue.c"],
    cases = ["cases.txt"],
    ops = ["fully_connected"],
    deps = [":gemm"],
)
