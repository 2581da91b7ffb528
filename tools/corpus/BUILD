load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "corpus",
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//fuzz:probe_protocol",
        "//third_party:json",
        "//tools/campaign",
    ],
)

unit_test(
    name = "corpus_test",
    deps = [
        ":corpus",
        "@googletest//:gmock",
    ],
)
