load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//tools/toolchain:plugin.bzl", "lanefuzz_plugin")
load("//tools/toolchain:test.bzl", "unit_test")

[
    cc_library(
        name = name + "_kernels",
        srcs = [
            "naive.h",
            name + "_kernels.cc",
        ],
        deps = ["//kernels/api"],
        alwayslink = True,
    )
    for name in [
        "elusive",
        "faulty",
        "needle",
        "unruly",
    ]
]

lanefuzz_plugin(
    name = "elusive",
    deps = [":elusive_kernels"],
)

lanefuzz_plugin(
    name = "faulty",
    deps = [":faulty_kernels"],
)

lanefuzz_plugin(
    name = "needles",
    deps = [":needle_kernels"],
)

lanefuzz_plugin(
    name = "unruly",
    deps = [":unruly_kernels"],
)

# What `lanefuzz promote` writes. One of these fails, as it should, so end_to_end_test runs them.
cc_binary(
    name = "promoted",
    testonly = True,
    srcs = glob(["golden/*.cc"]),
    copts = ["-O0"],
    features = ["precompiled_headers"],
    deps = [
        "//testers/gtest:regression",
        "@googletest//:gtest_main",
    ],
)

unit_test(
    name = "end_to_end_test",
    size = "large",
    srcs = glob(["*_test.cc"]) + [
        "program.cc",
        "program.h",
    ],
    data = glob(["golden/*.cc"]) + [
        ":elusive.so",
        ":faulty.afl.so",
        ":faulty.libfuzzer.so",
        ":faulty.so",
        ":promoted",
        ":unruly.afl.so",
        ":unruly.libfuzzer.so",
        "//fuzz:afl_mutator.so",
        "//fuzz:afl_target",
        "//fuzz:libfuzzer_target",
        "//fuzz:unsanitized_target",
        "//kernels/builtin:builtin.libfuzzer.so",
        "//kernels/builtin:builtin.so",
        "//testers/models:layers",
        "//testers/worker",
        "//testers/worker:unsanitized_worker",
        "//tools/cli:lanefuzz",
    ],
    shard_count = 2,
    tags = ["plugin"],
    deps = [
        "//fuzz/campaign",
        "//third_party:json",
    ],
)
