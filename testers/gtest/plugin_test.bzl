"""Tests that run a plug-in's kernels in a worker."""

load("//tools/toolchain:test.bzl", "unit_test")

def plugin_test(name, plugin, deps = [], data = [], env = {}, tags = [], **kwargs):
    """A GoogleTest program for which ExpectPass, ExpectKnownBug and TestBackend use `plugin`."""
    worker = str(Label("//testers/worker"))
    unit_test(
        name = name,
        data = data + [plugin, worker],
        env = dict(
            env,
            LANEFUZZ_PLUGIN = "$(rootpath {})".format(plugin),
            LANEFUZZ_WORKER = "$(rootpath {})".format(worker),
        ),
        deps = deps + [Label("//testers/gtest:regression")],
        tags = tags + ["plugin"],
        **kwargs
    )
