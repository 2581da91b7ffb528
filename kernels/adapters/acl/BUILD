load("//kernels/adapters:adapter.bzl", "adapter")
load("//tools/toolchain:unit.bzl", "one_unit")

adapter(
    name = "acl",
    srcs = one_unit(
        name = "acl",
        srcs = glob([
            "*.cc",
            "*.h",
        ]),
    ),
    copts = ["-includecstdint"],  # the library's headers leave it out
)
