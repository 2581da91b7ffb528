"""Builds kernels as plug-ins. Only the kernels are instrumented, so the harness is built once."""

load("@rules_cc//cc:defs.bzl", "cc_binary")
load(":cross.bzl", "cross_built")

_FEATURES = {
    "afl": ["asan", "ubsan", "afl_edges"],
    "coverage": ["llvm_cov"],
    "libfuzzer": ["asan", "ubsan", "libfuzzer_edges"],
}

def _instrument_impl(settings, attr):
    features = settings["//command_line_option:features"]
    return {"//command_line_option:features": features + _FEATURES[attr.mode]}

_instrument = transition(
    implementation = _instrument_impl,
    inputs = ["//command_line_option:features"],
    outputs = ["//command_line_option:features"],
)

def _instrumented_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = ctx.files.library[0])
    return [DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out]))]

_ATTRS = {
    "library": attr.label(cfg = _instrument),
    "mode": attr.string(values = _FEATURES.keys()),
    "_allowlist_function_transition": attr.label(
        default = "@bazel_tools//tools/allowlists/function_transition_allowlist",
    ),
}

_instrumented = rule(_instrumented_impl, attrs = _ATTRS)

def _instrumented_library_impl(ctx):
    return [ctx.attr.library[0][CcInfo]]  # buildifier: disable=native-cc-info

instrumented_library = rule(
    _instrumented_library_impl,
    attrs = _ATTRS,
    doc = "A cc_library and all that it depends on, instrumented, to link into a plain program.",
)

def lanefuzz_plugin(name, deps, **kwargs):
    """Links kernels into NAME.so, and into NAME.MODE.so for libfuzzer, afl and coverage.

    All but the one for afl also exist for each emulated architecture, under ARCH/. Each is built
    only when something asks for it.

    Args:
      name: the stem of the shared objects.
      deps: the kernels; the library that holds LF_PLUGIN needs `alwayslink`.
      **kwargs: common attributes, such as visibility.
    """
    cc_binary(name = name + ".so", linkshared = True, deps = deps, tags = ["manual"], **kwargs)
    for mode in _FEATURES:
        _instrumented(
            name = "{}.{}.so".format(name, mode),
            library = name + ".so",
            mode = mode,
            tags = ["manual"],
            **kwargs
        )
    for suffix in [".so", ".coverage.so", ".libfuzzer.so"]:
        cross_built(binary = name + suffix, **kwargs)
