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

replay_test(
    name = "seeds_aarch64_test",
    size = "medium",
    aarch64 = True,
    cases = [":seeds"],
    plugin = "//kernels/builtin:builtin.libfuzzer.so",
    require = "*",
)

[
    plugin_test(
        name = backend + ("_aarch64" if arch == "aarch64" else "") + "_known_bugs_test",
        size = "medium",
        srcs = ["known_bugs_test.cc"],
        aarch64 = arch == "aarch64",
        data = ["known_bugs.txt"],
        env = {
            "ARCH": arch,
            "BACKEND": backend,
        },
        plugin = "//kernels/adapters/{0}:{0}.so".format(backend),
        deps = ["//fuzz/triage"],
    )
    for backend, arch in [
        ("acl", "aarch64"),
        ("onednn", "x86_64"),
        ("xnnpack", "aarch64"),
        ("xnnpack", "x86_64"),
    ]
]
