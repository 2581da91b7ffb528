load("@rules_cc//cc:defs.bzl", "cc_library")
load("//tools/toolchain:plugin.bzl", "lanefuzz_plugin")

cc_library(
    name = "loops",
    hdrs = [
        "low_bit.h",
        "routine.h",
        "scalable.h",
        "tables.h",
    ] + glob(["loops/*.h"]),
    deps = [
        "//kernels/api",
        "//kernels/drivers",
    ],
)

cc_library(
    name = "x86",
    hdrs = ["x86/partial.h"],
    deps = [":loops"],
)

# Without the vectorizers, which would turn these into SSE2 kernels.
cc_library(
    name = "scalar",
    srcs = glob(["scalar/*"]),
    copts = [
        "-fno-exceptions",
        "-fno-slp-vectorize",
        "-fno-vectorize",
    ],
    deps = [
        ":loops",
        "//third_party:fp16",
    ],
)

[
    cc_library(
        name = isa,
        srcs = glob([isa + "/*"]),
        copts = ["-fno-exceptions"] + flags,
        target_compatible_with = ["@platforms//cpu:x86_64"],
        deps = [
            ":loops",
            ":x86",
        ],
    )
    for isa, flags in {
        "avx2": [
            "-mavx2",
            "-mf16c",
            "-mfma",
        ],
        "sse41": ["-msse4.1"],
    }.items()
]

cc_library(
    name = "neon_lanes",
    hdrs = glob(["neon/*.h"]),
    deps = [":loops"],
)

[
    cc_library(
        name = isa,
        srcs = glob([isa + "/*"]),
        copts = [
            "-fno-exceptions",
            "-march=" + march,
        ],
        target_compatible_with = ["@platforms//cpu:aarch64"],
        deps = [
            ":loops",
            ":neon_lanes",
        ],
    )
    for isa, march in {
        "neon": "armv8-a",
        "neondot": "armv8.2-a+dotprod",
        "neonfp16": "armv8.2-a+fp16",
    }.items()
]

[
    cc_library(
        name = isa,
        srcs = glob([
            isa + "/*",
            "scalable/*.h",
        ]),
        copts = [
            "-fno-exceptions",
            "-march=" + march,
        ],
        target_compatible_with = ["@platforms//cpu:" + cpu],
        deps = [
            ":loops",
            "//third_party:fp16",
        ],
    )
    for isa, (cpu, march) in {
        "rvv": ("riscv64", "rv64gcv"),
        "sme": ("aarch64", "armv8-a"),
        "sve": ("aarch64", "armv8.2-a+sve"),
    }.items()
]

cc_library(
    name = "kernels",
    srcs = [
        "low_bit.cc",
        "plugin.cc",
        "routine.cc",
    ] + select({
        "@platforms//cpu:x86_64": [],
        "//conditions:default": ["scalable.cc"],
    }),
    copts = ["-fno-exceptions"],
    visibility = ["//visibility:public"],
    deps = [
        ":loops",
        ":scalar",
        "//kernels/api",
        "//kernels/drivers",
    ] + select({
        "@platforms//cpu:aarch64": [
            ":neon",
            ":neondot",
            ":neonfp16",
            ":sme",
            ":sve",
        ],
        "@platforms//cpu:riscv64": [":rvv"],
        "@platforms//cpu:x86_64": [
            ":avx2",
            ":sse41",
        ],
    }),
    alwayslink = True,
)

lanefuzz_plugin(
    name = "builtin",
    visibility = ["//visibility:public"],
    deps = [":kernels"],
)
