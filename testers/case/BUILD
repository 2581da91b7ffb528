load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "case",
    deps = [
        "//reference",
        "//testers/tensor",
        "//third_party:fmt",
    ],
)

unit_test(
    name = "case_test",
    srcs = [
        "case_test.cc",
        "ladder_test.cc",
        "//testers/tensor:descriptor_test.cc",
    ],
    deps = ["//testers/text"],
)
