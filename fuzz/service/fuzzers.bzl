"""Plain libFuzzer targets, which need no `lanefuzz` beside them."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load("//testers/operators:operators.bzl", "OPERATORS")
load("//tools/toolchain:plugin.bzl", "instrumented_library")

def service_fuzzers(name, kernels, ops, own_ops = [], known_bugs = None, backend = "", prefix = "", **kwargs):
    """Declares PREFIX + OP_fuzzer for each operator, with the kernels under ASan and UBSan.

    Args:
      name: of the instrumented kernels.
      kernels: a library that holds LF_PLUGIN, with `alwayslink`.
      ops: names of built-in operators.
      own_ops: names of operators that the kernels declare.
      known_bugs: a file of them, to compile in.
      backend: the one whose known bugs count; empty for all.
      prefix: of the targets' names.
      **kwargs: common attributes, such as visibility.
    """
    instrumented_library(name = name, library = kernels, mode = "libfuzzer", tags = ["manual"])
    script = str(Label("//fuzz/service:settings.sh"))
    known = "$(location {})".format(known_bugs) if known_bugs else "/dev/null"
    for op in list(ops) + own_ops:
        if op not in OPERATORS and op not in own_ops:
            fail("unknown operator '{}'; the operators are {}, and one of your own goes in own_ops".format(op, ", ".join(OPERATORS)))
        fuzzer = prefix + op + "_fuzzer"
        native.genrule(
            name = fuzzer + "_settings",
            srcs = [script] + ([known_bugs] if known_bugs else []),
            outs = [fuzzer + "_settings.c"],
            cmd = "$(location {}) {} '{}' {} >$@".format(script, op, backend, known),
            tags = ["manual"],
        )
        cc_binary(
            name = fuzzer,
            srcs = [fuzzer + "_settings.c"],
            features = ["sanitizer_runtimes"],
            tags = ["manual"],
            deps = [name, Label("//fuzz/service")],
            **kwargs
        )
