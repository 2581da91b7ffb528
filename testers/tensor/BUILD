load("//testers:library.bzl", "folder_library")

folder_library(
    name = "tensor",
    copts = ["-Wno-pass-failed"],  # loops ask for vectors, which not every build can give
    deps = [
        "//kernels/api",
        "//reference:operands",
        "//third_party:fp16",
    ],
)

# It is linked into case_test, to spare a program.
exports_files(
    ["descriptor_test.cc"],
    visibility = ["//testers/case:__pkg__"],
)
