# An engine's input and a case line mean the same tensors, bit for bit, on every machine.

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/toolchain:aarch64.bzl", "for_aarch64")

package(default_testonly = True)

cc_library(
    name = "tensor_hash",
    srcs = ["tensor_hash.cc"],
    hdrs = ["tensor_hash.h"],
    visibility = ["//testers/check:__pkg__"],
    deps = ["//testers/check"],
)

cc_binary(
    name = "print_hashes",
    srcs = ["print_hashes.cc"],
    deps = [":tensor_hash"],
)

for_aarch64(name = "aarch64/print_hashes")

PROGRAMS = [
    ":print_hashes",
    "@lanefuzz_sysroot//:run",
    ":aarch64/print_hashes",
]

# buildifier: disable=native-sh-test
sh_test(
    name = "same_tensors_test",
    size = "small",
    srcs = ["same_tensors_test.sh"],
    args = ["$(rootpath {})".format(program) for program in PROGRAMS],
    data = PROGRAMS,
    tags = [
        "aarch64",
        "manual",
    ],
)
