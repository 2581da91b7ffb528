"""Builds for Arm beside the native build, so that one invocation of Bazel gives both."""

def _transition_impl(_settings, _attr):
    return {"//command_line_option:platforms": str(Label("//tools/toolchain:linux_aarch64"))}

_transition = transition(
    implementation = _transition_impl,
    inputs = [],
    outputs = ["//command_line_option:platforms"],
)

def _impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = ctx.files.binary[0])
    return [DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out]))]

_for_aarch64 = rule(_impl, attrs = {
    "binary": attr.label(cfg = _transition),
    "_allowlist_function_transition": attr.label(
        default = "@bazel_tools//tools/allowlists/function_transition_allowlist",
    ),
})

def for_aarch64(name, **kwargs):
    """Declares `name`, which is aarch64/X: this package's program or shared object X, built for Arm.

    It needs the sysroot, so no wildcard builds it.
    """
    _for_aarch64(name = name, binary = name[len("aarch64/"):], tags = ["manual"], **kwargs)

def aarch64_label(label):
    """The label that `for_aarch64` gives to //PACKAGE:NAME, or to :NAME."""
    package, _, name = label.rpartition(":")
    return "{}:aarch64/{}".format(package, name)
