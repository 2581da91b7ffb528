load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/toolchain:aarch64.bzl", "for_aarch64")

# The library is prebuilt, so instrumenting the adapter would tell an engine nothing.
cc_binary(
    name = "xnnpack.so",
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
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        "//kernels/adapters",
        "//kernels/api",
        "//kernels/adapters/recorder",
        "//third_party:xnnpack",
    ],
)

for_aarch64(
    name = "aarch64/xnnpack.so",
    visibility = ["//visibility:public"],
)
