load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(features = ["precompiled_headers"])

cc_library(
    name = "setup",
    srcs = ["setup_members.cc"],
    hdrs = [
        "setup.h",
        "setup_members.h",
    ],
    visibility = ["//testers:users"],
    deps = ["//testers/case"],
)

cc_library(
    name = "regression",
    srcs = ["regression.cc"],
    hdrs = [
        "regression.h",
        "test_backend.h",
    ],
    copts = ["-O0"],
    visibility = ["//visibility:public"],
    deps = [
        ":setup",
        "//testers/worker:client",
        "@googletest//:gtest",
    ],
    alwayslink = True,
)

# The same for the package. Shared, so that our fmt and JSON stay hidden from a user's own.
cc_binary(
    name = "liblanefuzz_regression.so",
    linkopts = ["-Wl,-soname,liblanefuzz_regression.so"],
    linkshared = True,
    deps = [":regression"],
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

cc_library(
    name = "skip",
    srcs = ["skip.cc"],
    copts = ["-O0"],
    visibility = ["//visibility:public"],
    deps = ["@googletest//:gtest"],
    alwayslink = True,
)
