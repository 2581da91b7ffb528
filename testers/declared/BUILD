load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "declared",
    deps = ["//testers/text"],
)

unit_test(
    name = "declared_test",
    deps = [
        ":declared",
        "@googletest//:gmock",
    ],
)
