load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")
load(":operators.bzl", "OPERATORS")

genrule(
    name = "declarations",
    outs = ["declarations.h"],
    cmd = "echo 'namespace lanefuzz::operators {{ Operator {0}; inline std::vector<Operator> DeclareAll() {{ return {{{0}}}; }} }}' >$@".format(
        ", ".join([function + "()" for function in OPERATORS.values()]),
    ),
)

folder_library(
    name = "operators",
    apart = ["declarations.h"],
    deps = ["//testers/case"],
)

unit_test(
    name = "operators_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        "//testers/check",
        "@googletest//:gmock",
    ],
)
