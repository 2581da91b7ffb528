load("@rules_cc//cc:defs.bzl", "cc_library")
load("//kernels/adapters:backends.bzl", "BACKENDS", "SUITES", "architectures_of")
load("//testers/gtest:plugin_test.bzl", "backend_test")
load("//testers/gtest:replay_test.bzl", "replay_test")
load("//tools/toolchain:architectures.bzl", "EMULATED", "PLAIN_ARCHITECTURE")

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
    replay_test(
        name = "seeds_{}_test".format(arch),
        size = "medium",
        arch = arch,
        cases = [":seeds"],
        plugin = "//kernels/builtin:builtin.libfuzzer.so",
        require = "*",
    )
    for arch in EMULATED
]

cc_library(
    name = "known_bugs_checks",
    testonly = True,
    srcs = ["known_bugs_test.cc"],
    copts = ["-O0"],
    deps = [
        "//fuzz/triage",
        "//testers/gtest:regression",
    ],
    alwayslink = True,
)

# BACKEND_[ARCH_][SUITE_]known_bugs_test
[
    backend_test(
        name = "_".join([backend] + [
            word
            for word in (arch, suite)
            if word not in (
                PLAIN_ARCHITECTURE,
                SUITES[0],
            )
        ] + ["known_bugs_test"]),
        size = "medium",
        srcs = [],
        arch = arch,
        backend = backend,
        data = ["known_bugs.txt"],
        env = {
            "ARCH": arch,
            "BACKEND": backend,
            "SUITE": suite,
        },
        suite = suite,
        deps = [":known_bugs_checks"],
    )
    for backend, row in BACKENDS.items()
    for suite in row["suites"]
    for arch in architectures_of(backend, suite)
]
