load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:cross.bzl", "cross_tests")

folder_library(
    name = "tensor",
    deps = ["//reference"],
)

# It is linked into case_test, to spare a program.
exports_files(
    ["descriptor_test.cc"],
    visibility = ["//testers/case:__pkg__"],
)

# The library exists for Arm alone.
cross_tests(
    size = "small",
    architectures = ["aarch64"],
    test = "tensor_info",
)

cc_binary(
    name = "tensor_info",
    testonly = True,
    srcs = ["tensor_info_test.cc"],
    copts = [
        "-O0",
        "-includecstdint",  # the library's headers leave it out
    ],
    tags = ["manual"],
    deps = [
        ":tensor",
        "//testers/case",
        "@googletest//:gtest_main",
        "@lanefuzz_machine//:acl/bookworm",
    ],
)
