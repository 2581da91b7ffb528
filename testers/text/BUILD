load("//testers:library.bzl", "folder_library")

folder_library(
    name = "text",
    deps = [
        "//testers/case",
        "//testers/operators",
    ],
)
