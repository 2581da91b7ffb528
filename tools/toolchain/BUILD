load(":clang.bzl", "clang_toolchain")

clang_toolchain(
    name = "x86_64",
    cpu = "x86_64",
)
