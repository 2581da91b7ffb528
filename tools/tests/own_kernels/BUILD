load("//tools/toolchain:test.bzl", "unit_test")

# Builds plug-ins with the system's gcc and clang, and runs the real program on them.
unit_test(
    name = "own_kernels_test",
    size = "medium",
    data = glob(["*.c"]) + [
        "//docs/examples",
        "//fuzz:afl_mutator.so",
        "//fuzz:afl_target",
        "//fuzz:libfuzzer_target",
        "//kernels/api:golden/abi.c",
        "//kernels/api:lanefuzz.h",
        "//testers/worker",
        "//tools/cli:lanefuzz",
    ],
    tags = ["plugin"],
    deps = ["//third_party:json"],
)
