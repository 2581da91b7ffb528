load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "campaign",
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//fuzz:target",
        "//tools/report",
    ],
)

unit_test(
    name = "campaign_test",
    deps = [
        ":campaign",
        "@googletest//:gmock",
    ],
)
