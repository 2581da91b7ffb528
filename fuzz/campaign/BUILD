load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "campaign",
    deps = [
        "//fuzz/report",
        "//fuzz/target",
    ],
)

unit_test(
    name = "campaign_test",
    deps = [
        ":campaign",
        "@googletest//:gmock",
    ],
)
