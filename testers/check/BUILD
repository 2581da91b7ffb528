load("//testers:library.bzl", "folder_library")

folder_library(
    name = "check",
    linkopts = ["-ldl"],
    deps = [
        "//testers/case",
        "//testers/operators",
        "//testers/text",
    ],
)
