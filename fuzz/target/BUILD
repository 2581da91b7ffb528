load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "target",
    apart = ["mutator.cc"],
    deps = ["//fuzz/triage"],
)

unit_test(
    name = "target_test",
    srcs = glob(["*_test.cc"]),
    deps = [":target"],
)
