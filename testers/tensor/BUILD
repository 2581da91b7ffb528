load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:aarch64.bzl", "for_aarch64")

folder_library(
    name = "tensor",
    copts = ["-Wno-pass-failed"],  # loops ask for vectors, which not every build can give
    deps = [
        "//kernels/api",
        "//reference:operands",
        "//third_party:fp16",
    ],
)

# It is linked into case_test, to spare a program.
exports_files(
    ["descriptor_test.cc"],
    visibility = ["//testers/case:__pkg__"],
)

# The library exists for Arm alone, so this test is built for it, and runs only when it is named.
# buildifier: disable=native-sh-test
sh_test(
    name = "tensor_info_test",
    size = "small",
    srcs = ["@lanefuzz_sysroot//:run"],
    args = ["$(rootpath :aarch64/tensor_info)"],
    data = [":aarch64/tensor_info"],
    tags = [
        "aarch64",
        "manual",
    ],
)

cc_binary(
    name = "tensor_info",
    testonly = True,
    srcs = ["tensor_info_test.cc"],
    copts = ["-O0"],
    tags = ["manual"],
    deps = [
        ":tensor",
        "//testers/case",
        "//third_party:acl",
        "@googletest//:gtest_main",
    ],
)

for_aarch64(
    name = "aarch64/tensor_info",
    testonly = True,
)
