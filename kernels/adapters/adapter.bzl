"""Builds an adapter for each suite and architecture in its row of backends.bzl."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//tools/toolchain:architectures.bzl", "PLAIN_ARCHITECTURE")
load("//tools/toolchain:cross.bzl", "cross_built")
load(":backends.bzl", "BACKENDS", "SUITES", "adapter_name", "architectures_of")

def adapter(name, deps = [], **kwargs):
    """Declares [ARCH/][SUITE/]NAME.so. The row's first suite is left out of the name.

    The library is prebuilt, so instrumenting the adapter would tell an engine nothing.

    Args:
      name: of the backend.
      deps: beside the library, the ABI and what all adapters share.
      **kwargs: for `cc_binary`, such as srcs.
    """
    for suite in BACKENDS[name]["suites"]:
        architectures = architectures_of(name, suite)
        is_tested_by_default = suite == SUITES[0] and PLAIN_ARCHITECTURE in architectures
        cc_binary(
            name = adapter_name(name, suite),
            features = ["precompiled_headers"],
            linkshared = True,
            tags = ["adapter"] + architectures + ([] if is_tested_by_default else ["manual"]),
            visibility = ["//visibility:public"],
            deps = deps + [
                "//kernels/adapters",
                "//kernels/adapters/recorder",
                "//kernels/api",
                "@lanefuzz_machine//:{}/{}".format(name, suite),
            ],
            **kwargs
        )
        cross_built(
            binary = adapter_name(name, suite),
            architectures = architectures,
            visibility = ["//visibility:public"],
        )
