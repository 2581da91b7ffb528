load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//fuzz/standalone:fuzzers.bzl", "standalone_fuzzers")
load("//testers/operators:operators.bzl", "OPERATORS")
load("//tools/toolchain:aarch64.bzl", "for_aarch64")
load("//tools/toolchain:test.bzl", "unit_test")
load("//tools/toolchain:unit.bzl", "one_unit")

package(default_visibility = [
    "//fuzz:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "mutator",
    srcs = ["mutator.cc"],
    hdrs = ["mutator.h"],
    deps = ["//testers/case"],
)

cc_library(
    name = "target",
    srcs = one_unit(
        name = "target",
        srcs = [
            "board.cc",
            "features.cc",
            "sweep.cc",
            "target.cc",
        ],
    ),
    hdrs = [
        "board.h",
        "entry.h",
        "features.h",
        "sweep.h",
        "target.h",
    ],
    deps = ["//testers/triage"],
)

cc_library(
    name = "supervised",
    srcs = ["supervised.cc"],
    deps = [":target"],
)

cc_library(
    name = "libfuzzer",
    srcs = ["libfuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    deps = [
        ":mutator",
        ":target",
    ],
    alwayslink = True,
)

# The two programs that `lanefuzz fuzz` runs, for any operator and plug-in.
cc_binary(
    name = "libfuzzer_target",
    features = ["sanitizer_runtimes"],
    deps = [
        ":libfuzzer",
        ":supervised",
    ],
)

for_aarch64(name = "aarch64/libfuzzer_target")

cc_binary(
    name = "afl_target",
    srcs = ["afl.cc"],
    features = ["sanitizer_runtimes"],
    linkopts = [
        "/usr/lib/afl/libAFLDriver.a",
        "/usr/lib/afl/afl-compiler-rt.o",
    ],
    tags = ["manual"],
    deps = [":supervised"],
)

cc_binary(
    name = "afl_mutator.so",
    srcs = ["afl_mutator.cc"],
    linkshared = True,
    deps = [
        ":mutator",
        ":target",
    ],
)

cc_library(
    name = "probe_protocol",
    hdrs = ["probe.h"],
)

cc_binary(
    name = "probe",
    srcs = ["probe.cc"],
    features = ["sanitizer_runtimes"],
    deps = [
        ":probe_protocol",
        ":target",
    ],
)

for_aarch64(name = "aarch64/probe")

# OP_fuzzer: a plain libFuzzer target for each operator, on the built-in kernels.
standalone_fuzzers(
    name = "builtin_kernels",
    backend = "builtin",
    kernels = "//kernels/builtin:kernels",
    known_bugs = "//corpus:known_bugs.txt",
    ops = OPERATORS,
)

unit_test(
    name = "mutator_test",
    deps = [
        ":mutator",
        "//testers/operators",
    ],
)
