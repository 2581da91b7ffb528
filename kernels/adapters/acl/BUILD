load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/toolchain:aarch64.bzl", "for_aarch64")
load("//tools/toolchain:unit.bzl", "one_unit")

# The library is prebuilt, so instrumenting the adapter would tell an engine nothing. It exists for
# Arm alone, so no wildcard builds this.
cc_binary(
    name = "acl.so",
    srcs = one_unit(
        name = "acl.so",
        srcs = glob([
            "*.cc",
            "*.h",
        ]),
    ),
    linkshared = True,
    tags = ["manual"],
    visibility = ["//visibility:public"],
    deps = [
        "//kernels/adapters",
        "//kernels/api",
        "//kernels/adapters/recorder",
        "//third_party:acl",
    ],
)

for_aarch64(
    name = "aarch64/acl.so",
    visibility = ["//visibility:public"],
)
