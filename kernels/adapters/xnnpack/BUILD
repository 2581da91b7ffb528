load("//kernels/adapters:adapter.bzl", "adapter")
load("//tools/toolchain:architectures.bzl", "ARCHITECTURES")
load("//tools/toolchain:unit.bzl", "one_unit")

adapter(
    name = "xnnpack",
    srcs = one_unit(
        name = "xnnpack",
        srcs = glob(
            [
                "*.cc",
                "*.h",
            ],
            exclude = ["isa_*.cc"],
        ),
    ) + select({"@platforms//cpu:" + arch: ["isa_{}.cc".format(arch)] for arch in ARCHITECTURES}),
    deps = ["//third_party:fp16"],
)
