load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/toolchain:cross.bzl", "script_test")

cc_binary(
    name = "tables",
    srcs = ["tables.cc"],
    copts = ["-O0"],
    features = ["precompiled_headers"],
    deps = ["//testers/text"],
)

script_test(
    name = "bugs_test",
    size = "small",
    data = [
        "bugs.awk",
        "//:README.md",
        "//:manual",
        "//corpus:known_bugs.txt",
        "//corpus/regressions:sources",
    ],
    script = "bugs_test.sh",
)
