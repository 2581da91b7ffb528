"""Tests that run a plug-in's kernels in a worker."""

load("//kernels/adapters:backends.bzl", "SUITES", "adapter_name")
load("//tools/toolchain:architectures.bzl", "ARCHITECTURES", "EMULATED", "PLAIN_ARCHITECTURE")
load("//tools/toolchain:cross.bzl", "cross_label", "runner")
load("//tools/toolchain:test.bzl", "unit_test")

def plugin_test(name, plugin, arch = PLAIN_ARCHITECTURE, files = {}, deps = [], data = [], env = {}, tags = [], **kwargs):
    """A GoogleTest program for which ExpectPass, ExpectKnownBug and TestBackend use `plugin`.

    Args:
      name: of the test.
      plugin: the shared object.
      arch: of the worker and the plug-in. An emulated one needs its sysroot, so the test is tagged
        with it and runs only when it is named.
      files: more files to name in variables, by variable.
      deps: beside the regression library.
      data: beside those files, the worker and the plug-in.
      env: beside the variables that name them.
      tags: beside `plugin`.
      **kwargs: common attributes, such as size.
    """
    named = {"LANEFUZZ_PLUGIN": plugin, "LANEFUZZ_WORKER": str(Label("//testers/worker:worker"))}
    if arch in EMULATED:
        named = {variable: cross_label(arch, label) for variable, label in named.items()}
        named["LANEFUZZ_RUN_UNDER"] = runner(arch)
        env = dict(env, LANEFUZZ_EMULATED_CPUS = " ".join(["=".join(row) for row in ARCHITECTURES[arch]["variants"].items()]))
        tags = tags + [arch, "emulated"] + ([] if "manual" in tags else ["manual"])
    named.update(files)
    unit_test(
        name = name,
        data = data + named.values(),
        env = dict(env, **{variable: "$(rootpath {})".format(label) for variable, label in named.items()}),
        deps = deps + [Label("//testers/gtest:regression")],
        tags = tags + ["plugin"],
        **kwargs
    )

def backend_test(name, backend, arch = PLAIN_ARCHITECTURE, suite = SUITES[0], deps = [], tags = [], **kwargs):
    """A `plugin_test` of the built-in kernels, or of a library from a suite.

    Args:
      name: of the test.
      backend: `builtin`, or a row of backends.bzl.
      arch: as for `plugin_test`.
      suite: of the library. For a later one the test is tagged `suite`, and runs only when named.
      deps: as for `plugin_test`.
      tags: as for `plugin_test`.
      **kwargs: for `plugin_test`.
    """
    if backend == "builtin":
        plugin_test(name, str(Label("//kernels/builtin:builtin.libfuzzer.so")), arch, deps = deps, tags = tags, **kwargs)
        return
    group = "/".join([backend, suite, arch])
    origin = str(Label("//third_party:" + group))
    plugin_test(
        name = name,
        arch = arch,
        files = {"LANEFUZZ_RUN_UNDER": origin + "/run", "LANEFUZZ_SKIP_REASON": origin + "/skip_reason"},
        plugin = str(Label("//kernels/adapters/{}:{}".format(backend, adapter_name(backend, suite)))),
        deps = deps + [Label("//testers/gtest:skip")],
        tags = tags + ([] if suite == SUITES[0] else ["suite", group, "manual"]),
        **kwargs
    )

def promoted_test(source, plugin = None, **kwargs):
    """The test in a file that `promote` wrote, whose name is BACKEND_[ARCH_][SUITE_]..._test.cc.

    Args:
      source: the file.
      plugin: a user's, for which BACKEND is `plugin`.
      **kwargs: common attributes, such as visibility.
    """
    name = source[:-len(".cc")]
    words = name.rpartition("/")[2].split("_")
    arch = ([word for word in words[1:2] if word in ARCHITECTURES] + [PLAIN_ARCHITECTURE])[0]
    suite = ([word for word in words[1:3] if word in SUITES] + SUITES)[0]
    if plugin:
        plugin_test(name, plugin, arch, **kwargs)
    else:
        backend_test(name, words[0], arch, suite, **kwargs)
