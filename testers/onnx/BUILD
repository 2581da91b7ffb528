load("//tools/toolchain:test.bzl", "unit_test")

unit_test(
    name = "onnx_test",
    srcs = glob([
        "*.cc",
        "*.h",
    ]),
    deps = [
        "//testers/check",
        "//testers/gtest:setup",
        "//testers/text",
        "//third_party:onnx",
    ],
)
