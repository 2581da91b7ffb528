load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//testers:library.bzl", "folder_library")
load("//tools/toolchain:test.bzl", "unit_test")

folder_library(
    name = "models",
    apart = ["onnx_graph.cc"],
    exclude = ["main.cc"],
    optimized = False,
    deps = [
        "//testers/text",
        "//third_party:onnx",
    ],
)

cc_binary(
    name = "layers",
    srcs = ["main.cc"],
    copts = ["-O0"],
    features = ["precompiled_headers"],
    visibility = ["//visibility:public"],
    deps = [
        ":models",
        "//testers/declared",
    ],
)

unit_test(
    name = "models_test",
    deps = [
        ":models",
        "//testers/worker:client",
    ],
)
