load("//testers:library.bzl", "folder_library")

folder_library(
    name = "tensor",
    deps = [
        "//kernels/api",
        "//third_party:fp16",
    ],
)

# It is linked into case_test, to spare a program.
exports_files(
    ["descriptor_test.cc"],
    visibility = ["//testers/case:__pkg__"],
)
