load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "text",
    exclude = ["testing.h"],
    deps = [
        "//testers/case",
        "//testers/operators",
    ],
)

unit_test(
    name = "text_test",
    srcs = ["testing.h"] + glob(["*_test.cc"]),
    data = ["//:manual"] + glob(["golden/*"]),
    deps = [":text"],
)
