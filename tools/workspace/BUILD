exports_files(["launcher.sh"])

PROGRAMS = [
    "//fuzz:probe",
    "//testers/worker",
    "//tools/cli:lanefuzz",
]

# What `lanefuzz` starts, for each engine.
filegroup(
    name = "libfuzzer",
    srcs = PROGRAMS + ["//fuzz:libfuzzer_target"],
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
