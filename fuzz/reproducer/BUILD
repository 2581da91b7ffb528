load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

RUNTIMES = [
    "base_runtime",
    "brief_runtime",
    "runtime",
]

[
    genrule(
        name = runtime + "_as_string",
        srcs = [runtime + ".h"],
        outs = [runtime + ".inc"],
        cmd = """(printf 'R"runtime('; cat $<; echo ')runtime"') >$@""",
    )
    for runtime in RUNTIMES
]

folder_library(
    name = "reproducer",
    apart = ["test_source.cc"],
    exclude = ["faulty_plugin.cc"],
    optimized = False,
    textual_hdrs = [runtime + ".inc" for runtime in RUNTIMES],
    deps = [
        "//fuzz/triage",
        "//testers/gtest:setup",
    ],
)

cc_binary(
    name = "faulty.so",
    testonly = True,
    srcs = ["faulty_plugin.cc"],
    linkshared = True,
    deps = ["//kernels/adapters/recorder"],
)

unit_test(
    name = "reproducer_test",
    size = "medium",
    srcs = glob(
        ["*_test.cc"],
        exclude = ["runtime_test.cc"],
    ),
    data = [
        ":faulty.so",
        "//kernels/adapters/onednn:onednn.so",
        "//kernels/adapters/xnnpack:xnnpack.so",
        "//testers/worker",
        "//third_party:onednn/bookworm/x86_64/origin.json",
        "//third_party:xnnpack/bookworm/x86_64/origin.json",
    ],
    tags = ["plugin"],
    deps = [
        ":reproducer",
        "//third_party:json",
    ],
)

# On its own, since the runtime's names are short and global.
unit_test(
    name = "runtime_test",
    deps = [":reproducer"],
)
