load("@rules_cc//cc:defs.bzl", "cc_binary")

cc_binary(
    name = "tables",
    srcs = ["tables.cc"],
    copts = ["-O0"],
    features = ["precompiled_headers"],
    deps = ["//testers/text"],
)
