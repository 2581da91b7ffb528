load("//kernels/adapters:adapter.bzl", "adapter")
load("//tools/toolchain:unit.bzl", "one_unit")

adapter(
    name = "onednn",
    srcs = one_unit(
        name = "onednn",
        srcs = glob([
            "*.cc",
            "*.h",
        ]),
    ),
)
