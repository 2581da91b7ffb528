# An engine's input and a case line mean the same tensors, bit for bit, on every machine.

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/toolchain:architectures.bzl", "EMULATED")
load("//tools/toolchain:cross.bzl", "cross_built", "runner", "script_test")

package(
    default_testonly = True,
    features = ["precompiled_headers"],
)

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

cross_built(binary = "print_hashes")

[
    script_test(
        name = "same_tensors_{}_test".format(arch),
        size = "small",
        args = ["$(rootpath {})".format(program) for program in programs],
        data = programs,
        script = "same_tensors_test.sh",
        tags = [
            arch,
            "emulated",
            "manual",
        ],
    )
    for arch in EMULATED
    for programs in [[
        ":print_hashes",
        runner(arch),
        ":{}/print_hashes".format(arch),
    ]]
]
