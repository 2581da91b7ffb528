load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library")

package(features = ["precompiled_headers"])

exports_files(["settings.sh"])

cc_library(
    name = "service",
    srcs = ["service_target.cc"],
    copts = ["-fno-omit-frame-pointer"],  # ClusterFuzz reads its frames
    visibility = ["//visibility:public"],
    deps = ["//fuzz:libfuzzer"],
    alwayslink = True,
)

# For .clusterfuzzlite/build.sh, which compiles it without Bazel.
cc_binary(
    name = "write_seeds",
    srcs = ["write_seeds.cc"],
    copts = ["-O0"],
    deps = ["//testers/text"],
)
