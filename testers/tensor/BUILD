load("//testers:library.bzl", "folder_library")

folder_library(
    name = "tensor",
    deps = [
        "//kernels/api",
        "//third_party:fp16",
    ],
)
