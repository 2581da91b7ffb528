load("@rules_cc//cc:defs.bzl", "cc_library")

package(default_visibility = [
    "//testers:__subpackages__",
    "//tools:__subpackages__",
])

cc_library(
    name = "operands",
    hdrs = [
        "operands.h",
        "window.h",
    ],
    deps = ["//kernels/api"],
)
