"""A test that replays files of case lines."""

load("//testers/gtest:plugin_test.bzl", "plugin_test")

def replay_test(name, plugin, cases, require = "", **kwargs):
    """Runs each case on every kernel of `plugin` that takes it, and fails if none ran.

    Args:
      name: of the test.
      plugin: the shared object.
      cases: files of case lines, or filegroups of them.
      require: a glob of kernels that must each get a meaningful case, where the CPU can run them.
      **kwargs: common attributes, such as size.
    """
    plugin_test(
        name = name,
        srcs = [],
        plugin = plugin,
        data = cases,
        env = {
            "LANEFUZZ_CASES": " ".join(["$(rootpaths {})".format(files) for files in cases]),
            "LANEFUZZ_REQUIRE": require,
        },
        deps = [Label("//testers/gtest:replay")],
        **kwargs
    )
