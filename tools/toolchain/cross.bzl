"""Builds for other architectures beside the native build, so one invocation of Bazel gives all."""

load(":architectures.bzl", "EMULATED")

def _transition_impl(_settings, attr):
    return {"//command_line_option:platforms": str(Label("//tools/toolchain:linux_" + attr.arch))}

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

_cross_built = rule(_impl, attrs = {
    "arch": attr.string(),
    "binary": attr.label(cfg = _transition),
    "_allowlist_function_transition": attr.label(
        default = "@bazel_tools//tools/allowlists/function_transition_allowlist",
    ),
})

def _script_test_impl(ctx):
    out = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.symlink(output = out, target_file = ctx.file.script, is_executable = True)
    runfiles = ctx.runfiles()
    for target in ctx.attr.data:
        runfiles = runfiles.merge(ctx.runfiles(transitive_files = target[DefaultInfo].files))
        runfiles = runfiles.merge(target[DefaultInfo].default_runfiles)
    return [DefaultInfo(executable = out, runfiles = runfiles)]

script_test = rule(
    _script_test_impl,
    attrs = {"data": attr.label_list(allow_files = True), "script": attr.label(allow_single_file = True)},
    doc = "As `sh_test`, for which Bazel 8 needs another module.",
    test = True,
)

# buildifier: disable=unnamed-macro
def cross_built(binary, architectures = EMULATED, **kwargs):
    """Declares ARCH/BINARY: this package's program or shared object, for each emulated architecture.

    They need a sysroot, so no wildcard builds them.

    Args:
      binary: the name of the program or shared object.
      architectures: the only ones that it exists for.
      **kwargs: common attributes, such as visibility.
    """
    for arch in EMULATED:
        if arch in architectures:
            _cross_built(name = arch + "/" + binary, arch = arch, binary = binary, tags = ["manual"], **kwargs)

# buildifier: disable=unnamed-macro
def cross_tests(test, architectures = EMULATED, args = [], **kwargs):
    """Declares NAME_ARCH_test for each emulated architecture.

    Args:
      test: this package's program NAME or NAME_test, which each builds for its architecture and runs.
      architectures: the only ones to test.
      args: for that program.
      **kwargs: common attributes, such as size.
    """
    name = test[:-len("_test")] if test.endswith("_test") else test
    cross_built(binary = test, architectures = architectures, testonly = True)
    for arch in architectures:
        program = ":{}/{}".format(arch, test)
        script_test(
            name = "{}_{}_test".format(name, arch),
            args = ["$(rootpath {})".format(program)] + args,
            data = [program],
            script = runner(arch),
            tags = [arch, "emulated", "manual"],
            **kwargs
        )

def cross_label(arch, label):
    """The label that `cross_built` gives to //PACKAGE:NAME, or to :NAME."""
    package, _, name = label.rpartition(":")
    return "{}:{}/{}".format(package, arch, name)

def runner(arch):
    """A script that starts a program of that architecture, under its emulator if need be."""
    return str(Label("//third_party:sysroot/{}/run".format(arch)))
