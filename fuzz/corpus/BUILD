load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "corpus",
    deps = [
        "//fuzz/campaign",
        "//third_party:json",
    ],
)

unit_test(
    name = "corpus_test",
    deps = [
        ":corpus",
        "@googletest//:gmock",
    ],
)
