load("//testers:library.bzl", "folder_library")

folder_library(
    name = "triage",
    deps = ["//testers/worker:client"],
)
