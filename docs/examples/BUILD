# Built by //tools/tests/own_kernels as a user would build them: with the system's compilers.
filegroup(
    name = "examples",
    srcs = glob([
        "*.c",
        "*.h",
    ]),
    visibility = ["//tools:__subpackages__"],
)
