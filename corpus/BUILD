load("//testers/gtest:replay_test.bzl", "replay_test")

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
