load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "adapters",
    hdrs = ["tensors.h"],
    visibility = ["//kernels/adapters:__subpackages__"],
    deps = ["//kernels/api"],
)
