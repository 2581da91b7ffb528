load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "check",
    linkopts = ["-ldl"],
    deps = [
        "//kernels/drivers",
        "//testers/case",
        "//testers/operators",
        "//testers/text",
    ],
)

unit_test(
    name = "check_test",
    srcs = [
        "checker_test.cc",
        "problem_test.cc",
    ],
    data = glob(["golden/*"]),
    deps = [":check"],
)
