load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "adapter",
    hdrs = ["tensors.h"],
    visibility = ["//kernels:__subpackages__"],
    deps = ["//kernels/api"],
)
