load("//tools/toolchain:architectures.bzl", "EMULATED")

exports_files(["launcher.sh"])

PROGRAMS = [
    "//fuzz:probe",
    "//testers/worker",
    "//tools/cli:lanefuzz",
]

# What `lanefuzz` starts, for each engine.
filegroup(
    name = "libfuzzer",
    srcs = PROGRAMS + [
        "//fuzz:libfuzzer_target",
        "//fuzz:unsanitized_target",
        "//testers/worker:unsanitized_worker",
    ],
    visibility = ["//visibility:public"],
)

filegroup(
    name = "afl",
    srcs = PROGRAMS + [
        "//fuzz:afl_mutator.so",
        "//fuzz:afl_target",
    ],
    tags = ["manual"],
    visibility = ["//visibility:public"],
)

# And for each emulated architecture.
[
    filegroup(
        name = arch,
        srcs = [
            "//fuzz:{}/libfuzzer_target".format(arch),
            "//fuzz:{}/probe".format(arch),
            "//testers/worker:{}/worker".format(arch),
            "//third_party:sysroot/{}/origin.json".format(arch),
            "//tools/cli:lanefuzz",
        ],
        tags = ["manual"],
        visibility = ["//visibility:public"],
    )
    for arch in EMULATED
]
