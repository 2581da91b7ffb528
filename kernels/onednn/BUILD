load("@rules_cc//cc:defs.bzl", "cc_binary")

# The library is prebuilt, so instrumenting the adapter would tell an engine nothing.
cc_binary(
    name = "onednn.so",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    linkshared = True,
    visibility = ["//visibility:public"],
    deps = [
        "//kernels/adapter",
        "//kernels/api",
        "//kernels/recorder",
        "//third_party:onednn",
    ],
)
