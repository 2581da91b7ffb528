"""`lanefuzz` for `bazel run` in another workspace, on one of that workspace's plug-ins."""

def _launcher_impl(ctx):
    script = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.expand_template(
        template = ctx.file._template,
        output = script,
        substitutions = {
            "@ARCH@": ctx.attr.arch,
            "@ENGINE@": ctx.attr.engine,
            "@LANEFUZZ@": ctx.attr.programs.label.workspace_name or ctx.workspace_name,
            "@PATH@": script.short_path,
            "@PLUGIN@": ctx.attr.plugin_name,
        },
        is_executable = True,
    )
    known_bugs = ctx.file.known_bugs
    if not known_bugs:
        known_bugs = ctx.actions.declare_file(ctx.label.name + ".no_known_bugs")
        ctx.actions.write(known_bugs, "")

    # Known bugs name a plug-in by its file, so that is the same however it is instrumented.
    links = {
        "_lanefuzz/corpus/known_bugs.txt": known_bugs,
        "_lanefuzz/coverage/" + ctx.attr.plugin_name: ctx.file.coverage_plugin,
        "_lanefuzz/" + ctx.attr.plugin_name: ctx.file.plugin,
    }
    links.update({"_lanefuzz/corpus/seeds/" + file.basename: file for file in ctx.files._seeds})
    return [DefaultInfo(executable = script, runfiles = ctx.runfiles(ctx.files.programs, root_symlinks = links))]

_launcher = rule(
    _launcher_impl,
    attrs = {
        "arch": attr.string(),
        "coverage_plugin": attr.label(allow_single_file = True),
        "engine": attr.string(),
        "known_bugs": attr.label(allow_single_file = True),
        "plugin": attr.label(allow_single_file = True),
        "plugin_name": attr.string(),
        "programs": attr.label(),
        "_seeds": attr.label(default = "//corpus:seeds"),
        "_template": attr.label(default = "//tools/workspace:launcher.sh", allow_single_file = True),
    },
    executable = True,
)

def launchers(name, architectures, **kwargs):
    """Declares NAME, NAME_afl and each NAME_ARCH, for the `lanefuzz_plugin` of that name.

    Args:
      name: of the plug-in.
      architectures: emulated ones.
      **kwargs: `known_bugs`, and common attributes.
    """
    rows = [(name, "libfuzzer", ""), (name + "_afl", "afl", "")]
    for target, engine, arch in rows + [(name + "_" + arch, "libfuzzer", arch) for arch in architectures]:
        stem = (arch + "/" if arch else "") + name
        _launcher(
            name = target,
            arch = arch,
            engine = engine,
            plugin = "{}.{}.so".format(stem, engine),
            coverage_plugin = stem + ".coverage.so",
            plugin_name = name + ".so",
            programs = Label("//tools/workspace:" + (arch or engine)),
            tags = ["manual"],
            **kwargs
        )
