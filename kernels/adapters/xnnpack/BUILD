load("//kernels/adapters:adapter.bzl", "adapter")

adapter(
    name = "xnnpack",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = ["isa_*.cc"],
    ) + select({
        "@platforms//cpu:aarch64": ["isa_aarch64.cc"],
        "@platforms//cpu:x86_64": ["isa_x86_64.cc"],
    }),
)
