load("//kernels/adapters:adapter.bzl", "adapter")
load("//tools/toolchain:unit.bzl", "one_unit")

adapter(
    name = "ggml",
    srcs = one_unit(
        name = "ggml",
        srcs = glob([
            "*.cc",
            "*.h",
        ]),
    ),
)
