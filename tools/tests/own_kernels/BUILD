load("//tools/toolchain:test.bzl", "unit_test")

# Builds plug-ins with the system's gcc and clang, and runs the real program on them.
unit_test(
    name = "own_kernels_test",
    size = "medium",
    srcs = ["shell.h"] + glob(["*_test.cc"]),
    data = glob(["*.c"]) + [
        "//docs/examples",
        "//fuzz:afl_mutator.so",
        "//fuzz:afl_target",
        "//fuzz:libfuzzer_target",
        "//kernels/api:golden/abi.c",
        "//kernels/api:golden/v1/lanefuzz.h",
        "//kernels/api:lanefuzz.h",
        "//kernels/builtin:builtin.libfuzzer.so",
        "//testers/worker",
        "//tools/cli:lanefuzz",
    ],
    tags = ["plugin"],
    deps = ["//third_party:json"],
)
