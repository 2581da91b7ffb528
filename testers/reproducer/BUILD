load("@rules_cc//cc:defs.bzl", "cc_library")
load("//testers:library.bzl", "folder_library")

# The part that runs in a worker.
cc_library(
    name = "scribe",
    srcs = ["scribe.cc"],
    hdrs = ["scribe.h"],
    visibility = ["//testers/worker:__pkg__"],
    deps = ["//testers/check"],
)

folder_library(
    name = "reproducer",
    exclude = [
        "scribe.cc",
        "scribe.h",
    ],
    deps = [
        ":scribe",
        "//testers/triage",
    ],
)
