load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:cross.bzl", "cross_built")
load("//tools/toolchain:test.bzl", "unit_test")

package(features = ["precompiled_headers"])

folder_library(
    name = "client",
    apart = ["transcriber.cc"],
    exclude = ["worker_main.cc"],
    deps = [
        "//testers/check",
        "//third_party:json",
    ],
)

# It holds the runtimes that instrumented plug-ins call, and is not instrumented itself.
cc_binary(
    name = "worker",
    srcs = ["worker_main.cc"],
    features = ["sanitizer_runtimes"],
    visibility = ["//visibility:public"],
    deps = [":client"],
)

cross_built(
    binary = "worker",
    visibility = ["//visibility:public"],
)

unit_test(
    name = "process_test",
    deps = [":client"],
)
