"""The project's own unit tests."""

load("@rules_cc//cc:defs.bzl", "cc_test")
load(":unit.bzl", "one_unit")

def unit_test(name, srcs = None, deps = [], size = "small", **kwargs):
    """A GoogleTest program, from NAME.cc unless told. Unoptimized: compiling is most of its time."""
    cc_test(
        name = name,
        srcs = [name + ".cc"] if srcs == None else one_unit(name, srcs),
        copts = ["-O0"],
        features = ["precompiled_headers"],
        linkstatic = True,
        size = size,
        deps = deps + [Label("@googletest//:gtest_main")],
        **kwargs
    )
