load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:cross.bzl", "cross_built")
load("//tools/toolchain:test.bzl", "unit_test")

package(features = ["precompiled_headers"])

folder_library(
    name = "client",
    apart = ["transcriber.cc"],
    exclude = [
        "dirty_heap.cc",
        "worker_main.cc",
    ],
    deps = [
        "//testers/check",
        "//third_party:json",
    ],
)

cc_library(
    name = "main",
    srcs = ["worker_main.cc"],
    deps = [":client"],
)

cc_library(
    name = "dirty_heap",
    srcs = ["dirty_heap.cc"],
    visibility = ["//fuzz:__pkg__"],
    alwayslink = True,
)

# It holds the runtimes that instrumented plug-ins call, and is not instrumented itself.
cc_binary(
    name = "worker",
    features = ["sanitizer_runtimes"],
    visibility = ["//visibility:public"],
    deps = [":main"],
)

cc_binary(
    name = "unsanitized_worker",
    visibility = ["//visibility:public"],
    deps = [
        ":dirty_heap",
        ":main",
    ],
)

cross_built(
    binary = "worker",
    visibility = ["//visibility:public"],
)

unit_test(
    name = "process_test",
    srcs = glob(["*_test.cc"]),
    deps = [
        ":client",
        ":dirty_heap",
    ],
)
