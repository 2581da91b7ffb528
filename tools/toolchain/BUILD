load(":clang.bzl", "clang_config", "clang_toolchain")

CPUS = [
    "aarch64",
    "x86_64",
]

[
    clang_config(
        name = cpu + "_config",
        cpu = cpu,
    )
    for cpu in CPUS
]

[
    clang_toolchain(
        name = cpu,
        config = cpu + "_config",
        cpu = cpu,
        host = cpu,
    )
    for cpu in CPUS
]

clang_toolchain(
    name = "aarch64_from_x86_64",
    config = "@lanefuzz_sysroot//:clang",
    cpu = "aarch64",
    host = "x86_64",
)

platform(
    name = "linux_aarch64",
    constraint_values = [
        "@platforms//cpu:aarch64",
        "@platforms//os:linux",
    ],
    visibility = ["//visibility:public"],
)
