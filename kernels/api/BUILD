load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "api",
    hdrs = [
        "lanefuzz.h",
        "microkernel.h",
    ],
    visibility = ["//visibility:public"],
)
