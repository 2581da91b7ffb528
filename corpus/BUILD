load("//testers/gtest:plugin_test.bzl", "plugin_test")
load("//testers/gtest:replay_test.bzl", "replay_test")

exports_files(["known_bugs.txt"])

filegroup(
    name = "seeds",
    srcs = glob(["seeds/*.txt"]),
    visibility = ["//visibility:public"],
)

replay_test(
    name = "seeds_test",
    cases = [":seeds"],
    plugin = "//kernels/builtin:builtin.libfuzzer.so",
    require = "*",
)

[
    plugin_test(
        name = backend + "_known_bugs_test",
        size = "medium",
        srcs = ["known_bugs_test.cc"],
        data = ["known_bugs.txt"],
        env = {"BACKEND": backend},
        plugin = "//kernels/{0}:{0}.so".format(backend),
    )
    for backend in [
        "onednn",
        "xnnpack",
    ]
]
