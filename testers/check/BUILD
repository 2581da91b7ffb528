load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:cross.bzl", "cross_tests")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "check",
    apart = [
        "accuracy.cc",
        "sentinel.cc",  # it sets ASan's options, which a user's test must not get
    ],
    copts = ["-Wno-pass-failed"],  # loops ask for vectors, which not every build can give
    linkopts = ["-ldl"],
    deps = [
        "//kernels/drivers",
        "//testers/case",
        "//testers/declared",
        "//testers/operators",
        "//testers/text",
    ],
)

unit_test(
    name = "check_test",
    srcs = [
        "call_test.cc",
        "checker_test.cc",
        "problem_test.cc",
        "reach_test.cc",
        "summation_orders_test.cc",
    ],
    data = glob(["golden/*"]),
    deps = [
        ":check",
        "//testers/portability:tensor_hash",
    ],
)

# Problem's statistics are slow in an emulator, and follow from the tensors being the same.
cross_tests(
    args = ["--gtest_filter=-Problem.*"],
    test = "check_test",
)
