"""What another Bazel workspace loads. docs/bazel.md describes it."""

load("@rules_cc//cc:defs.bzl", "cc_library")
load("//fuzz/service:fuzzers.bzl", "service_fuzzers")
load("//testers/gtest:plugin_test.bzl", "promoted_test")
load("//testers/gtest:replay_test.bzl", "replay_test")
load("//tools/toolchain:plugin.bzl", "lanefuzz_plugin")
load("//tools/workspace:launcher.bzl", "launchers")

def lanefuzz_kernels(name, srcs, ops = [], deps = [], copts = [], cases = [], regressions = "regressions", known_bugs = None, own_ops = [], architectures = [], **kwargs):
    """Gives a kernel library its plug-in, fuzz targets, tests, and a `lanefuzz` to run on it.

    Args:
      name: of that `lanefuzz`, and the stem of the other targets.
      srcs: the glue, which holds LF_PLUGIN.
      ops: the operators that get a plain libFuzzer target.
      deps: the kernels.
      copts: for the glue.
      cases: files of case lines, which the corpus test replays beside lanefuzz's seeds.
      regressions: the folder in this package that `promote --to` writes in.
      known_bugs: a file of failures that fuzzing passes over.
      own_ops: as `ops`, for the operators that the glue declares.
      architectures: emulated ones, each of which gets NAME_ARCH and NAME_ARCH_corpus_test.
      **kwargs: common attributes, such as visibility.
    """
    glue = name + "_glue"
    plugin = name + ".libfuzzer.so"
    cc_library(
        name = glue,
        srcs = srcs,
        copts = copts,
        deps = deps + [Label("//kernels/api")],
        alwayslink = True,
        **kwargs
    )
    lanefuzz_plugin(name = name, deps = [glue], **kwargs)
    launchers(name = name, architectures = architectures, known_bugs = known_bugs, **kwargs)
    service_fuzzers(
        name = name + "_instrumented",
        kernels = glue,
        ops = ops,
        own_ops = own_ops,
        known_bugs = known_bugs,
        prefix = name + "_",
        **kwargs
    )
    cases = cases + [str(Label("//corpus:seeds"))]
    replay_test(name = name + "_corpus_test", plugin = plugin, cases = cases, **kwargs)
    for arch in architectures:
        replay_test(name = "{}_{}_corpus_test".format(name, arch), arch = arch, plugin = plugin, cases = cases, **kwargs)
    for source in native.glob([regressions + "/*_test.cc"], allow_empty = True):
        promoted_test(source = source, plugin = plugin, **kwargs)
