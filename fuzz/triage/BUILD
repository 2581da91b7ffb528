load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "triage",
    exclude = ["fake_judge.h"],
    deps = ["//testers/worker:client"],
)

unit_test(
    name = "triage_test",
    srcs = ["fake_judge.h"] + glob(["*_test.cc"]),
    data = glob(["golden/*"]),
    deps = [":triage"],
)
