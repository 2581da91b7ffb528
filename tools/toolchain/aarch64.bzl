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

    # A built file would take the place of its native twin, which has the same path.
    data = [file for file in ctx.attr.binary[0][DefaultInfo].default_runfiles.files.to_list() if file.is_source]
    return [DefaultInfo(files = depset([out]), runfiles = ctx.runfiles([out] + data))]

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

def aarch64_test(name, test, args = [], **kwargs):
    """Runs this package's test program `test`, built for Arm. tools/checks/arm.sh finds it by its tag."""
    for_aarch64(name = "aarch64/" + test, testonly = True)

    # buildifier: disable=native-sh-test
    native.sh_test(
        name = name,
        srcs = ["@lanefuzz_sysroot//:run"],
        args = ["$(rootpath :aarch64/{})".format(test)] + args,
        data = [":aarch64/" + test],
        tags = ["aarch64", "manual"],
        **kwargs
    )

def aarch64_label(label):
    """The label that `for_aarch64` gives to //PACKAGE:NAME, or to :NAME."""
    package, _, name = label.rpartition(":")
    return "{}:aarch64/{}".format(package, name)
