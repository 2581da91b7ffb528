load("//testers:library.bzl", "folder_library")

folder_library(
    name = "case",
    deps = [
        "//reference:operands",
        "//testers/tensor",
        "//third_party:fmt",
    ],
)
