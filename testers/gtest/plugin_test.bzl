"""Tests that run a plug-in's kernels in a worker."""

load("//tools/toolchain:aarch64.bzl", "aarch64_label")
load("//tools/toolchain:test.bzl", "unit_test")

def plugin_test(name, plugin, aarch64 = False, deps = [], data = [], env = {}, tags = [], **kwargs):
    """A GoogleTest program for which ExpectPass, ExpectKnownBug and TestBackend use `plugin`.

    Args:
      name: of the test.
      plugin: the shared object.
      aarch64: whether the worker and the plug-in are those for Arm, under an emulator if need be.
        Such a test needs the sysroot, so it runs only when it is named.
      deps: beside the regression library.
      data: beside the worker and the plug-in.
      env: beside the variables that name them.
      tags: beside `plugin`.
      **kwargs: common attributes, such as size.
    """
    files = {"LANEFUZZ_PLUGIN": plugin, "LANEFUZZ_WORKER": str(Label("//testers/worker"))}
    if aarch64:
        files = {variable: aarch64_label(label) for variable, label in files.items()}
        files["LANEFUZZ_RUN_UNDER"] = "@lanefuzz_sysroot//:run"
    unit_test(
        name = name,
        data = data + files.values(),
        env = dict(env, **{variable: "$(rootpath {})".format(label) for variable, label in files.items()}),
        deps = deps + [Label("//testers/gtest:regression")],
        tags = tags + ["plugin"] + (["aarch64", "manual"] if aarch64 else []),
        **kwargs
    )
