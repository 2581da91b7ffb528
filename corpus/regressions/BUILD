load("//testers/gtest:plugin_test.bzl", "plugin_test")

# `lanefuzz promote` writes these tests. The first word of a file's name is its backend, and the
# second is aarch64 for a test on Arm.
PLUGINS = {
    "acl": "//kernels/adapters/acl:acl.so",
    "builtin": "//kernels/builtin:builtin.libfuzzer.so",
    "onednn": "//kernels/adapters/onednn:onednn.so",
    "xnnpack": "//kernels/adapters/xnnpack:xnnpack.so",
}

[
    plugin_test(
        name = source[:-len(".cc")],
        aarch64 = source.split("_")[1] == "aarch64",
        plugin = PLUGINS[source.split("_")[0]],
    )
    for source in glob(
        ["*_test.cc"],
        allow_empty = True,
    )
]
