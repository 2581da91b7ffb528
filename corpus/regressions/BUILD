load("//testers/gtest:plugin_test.bzl", "promoted_test")

# `lanefuzz promote` writes these tests. A file's name says its backend, architecture and suite.
[
    promoted_test(source = source)
    for source in glob(
        ["*_test.cc"],
        allow_empty = True,
    )
]

filegroup(
    name = "sources",
    srcs = glob(
        ["*_test.cc"],
        allow_empty = True,
    ),
    visibility = ["//tools/manual:__pkg__"],
)
