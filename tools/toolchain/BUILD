load("@lanefuzz_machine//:compiler.bzl", "PRECOMPILED")
load(":architectures.bzl", "ARCHITECTURES", "EMULATED")
load(":clang.bzl", "clang_config", "clang_toolchain")

[
    clang_config(
        name = cpu + "_config",
        cpu = cpu,
        precompiled = PRECOMPILED.get(cpu, ""),
    )
    for cpu in ARCHITECTURES
]

[
    clang_toolchain(
        name = cpu if cpu == host else cpu + "_from_" + host,
        config = cpu + "_config" if cpu == host else "@lanefuzz_machine//:sysroot/{}/clang".format(cpu),
        cpu = cpu,
        host = host,
    )
    for cpu in ARCHITECTURES
    for host in ARCHITECTURES
    if cpu == host or cpu in EMULATED
]

[
    platform(
        name = "linux_" + cpu,
        constraint_values = [
            "@platforms//cpu:" + cpu,
            "@platforms//os:linux",
        ],
        visibility = ["//visibility:public"],
    )
    for cpu in EMULATED
]
