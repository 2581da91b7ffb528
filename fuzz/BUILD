load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//fuzz/service:fuzzers.bzl", "service_fuzzers")
load("//testers/operators:operators.bzl", "OPERATORS")
load("//tools/toolchain:cross.bzl", "cross_built")

package(
    default_visibility = [":users"],
    features = ["precompiled_headers"],
)

package_group(
    name = "users",
    packages = [
        "//corpus",
        "//fuzz/...",
        "//tools/...",
    ],
)

cc_library(
    name = "supervised",
    srcs = ["supervised.cc"],
    deps = ["//fuzz/target"],
)

cc_library(
    name = "libfuzzer",
    srcs = ["libfuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    deps = ["//fuzz/target"],
    alwayslink = True,
)

# The programs that `lanefuzz fuzz` runs, for any operator and plug-in.
cc_binary(
    name = "libfuzzer_target",
    features = ["sanitizer_runtimes"],
    deps = [
        ":libfuzzer",
        ":supervised",
    ],
)

cross_built(
    binary = "libfuzzer_target",
    visibility = ["//visibility:public"],
)

cc_binary(
    name = "unsanitized_target",
    srcs = ["own_engine.cc"],
    deps = [
        ":supervised",
        "//testers/worker:dirty_heap",
    ],
)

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
    deps = ["//fuzz/target"],
)

cc_binary(
    name = "probe",
    srcs = ["probe.cc"],
    features = ["sanitizer_runtimes"],
    deps = ["//fuzz/target"],
)

cross_built(
    binary = "probe",
    visibility = ["//visibility:public"],
)

# OP_fuzzer: a plain libFuzzer target for each operator, on the built-in kernels.
service_fuzzers(
    name = "builtin_kernels",
    backend = "builtin",
    kernels = "//kernels/builtin:kernels",
    known_bugs = "//corpus:known_bugs.txt",
    ops = OPERATORS,
)
