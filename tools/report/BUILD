load("//testers:library.bzl", "folder_library")

folder_library(
    name = "report",
    visibility = ["//tools:__subpackages__"],
    deps = [
        "//testers/triage",
        "//third_party:json",
    ],
)
