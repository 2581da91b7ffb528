load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/toolchain:test.bzl", "unit_test")
load(":operators.bzl", "OPERATORS")

genrule(
    name = "declarations",
    outs = ["declarations.h"],
    cmd = "echo 'namespace lanefuzz::operators {{ Operator {0}; inline std::vector<Operator> DeclareAll() {{ return {{{0}}}; }} }}' >$@".format(
        ", ".join([function + "()" for function in OPERATORS.values()]),
    ),
)

cc_library(
    name = "operators",
    srcs = glob(
        [
            "*.cc",
            "*.h",
        ],
        exclude = [
            "*_test.cc",
            "registry.h",
        ],
    ) + ["declarations.h"],
    hdrs = ["registry.h"],
    visibility = ["//testers:users"],
    deps = [
        "//reference",
        "//testers/case",
    ],
)

unit_test(
    name = "operators_test",
    deps = [
        "//testers/check",
        "@googletest//:gmock",
    ],
)
