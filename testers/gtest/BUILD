load("@rules_cc//cc:defs.bzl", "cc_library")

cc_library(
    name = "test_source",
    srcs = ["test_source.cc"],
    hdrs = ["test_source.h"],
    visibility = ["//testers:users"],
    deps = ["//testers/text"],
)

cc_library(
    name = "regression",
    srcs = ["regression.cc"],
    hdrs = [
        "regression.h",
        "test_backend.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        "//testers/triage",
        "@googletest//:gtest",
    ],
)

# The whole of a test, less its `main`; see replay_test.bzl.
cc_library(
    name = "replay",
    srcs = ["replay.cc"],
    copts = ["-O0"],
    visibility = ["//visibility:public"],
    deps = [":regression"],
    alwayslink = True,
)
