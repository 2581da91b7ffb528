load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/toolchain:unit.bzl", "one_unit")

# The library is prebuilt, so instrumenting the adapter would tell an engine nothing.
cc_binary(
    name = "onednn.so",
    srcs = one_unit(
        name = "onednn.so",
        srcs = glob([
            "*.cc",
            "*.h",
        ]),
    ),
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        "//kernels/adapters",
        "//kernels/api",
        "//kernels/adapters/recorder",
        "//third_party:onednn",
    ],
)
