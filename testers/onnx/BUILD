load("//tools/toolchain:test.bzl", "unit_test")

unit_test(
    name = "onnx_test",
    deps = [
        "//testers/models",
        "//testers/worker:client",
    ],
)
