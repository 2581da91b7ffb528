load("//testers:library.bzl", "folder_library")

folder_library(
    name = "campaign",
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//fuzz:target",
        "//tools/report",
    ],
)
