load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

# With the flags that a libFuzzer target is usually built with.
cc_library(
    name = "usual",
    srcs = [
        "naive.h",
        "usual.cc",
    ],
    hdrs = ["usual.h"],
    copts = ["-fsanitize=address,fuzzer-no-link"],
    deps = [
        "//third_party:fp16",
        "//tools/benchmarks:plain_instance",
    ],
)

cc_binary(
    name = "tester",
    srcs = ["tester.cc"],
    features = ["sanitizer_runtimes"],
    deps = [":usual"],
)

cc_binary(
    name = "fuzz_target",
    srcs = ["fuzz_target.cc"],
    features = ["sanitizer_runtimes"],
    linkopts = ["-fsanitize=fuzzer"],
    deps = [":usual"],
)
