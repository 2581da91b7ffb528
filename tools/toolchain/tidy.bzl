"""An aspect that runs clang-tidy on a C or C++ rule's own sources."""

_CC = "@bazel_tools//tools/cpp:toolchain_type"

def _tidy_impl(target, ctx):
    context = target[CcInfo].compilation_context  # buildifier: disable=native-cc-info
    flags = ctx.actions.args()
    toolchain = getattr(ctx.toolchains[_CC], "cc", ctx.toolchains[_CC])
    if toolchain.sysroot:
        flags.add_all(["--target=" + toolchain.target_gnu_system_name, "--sysroot=" + toolchain.sysroot])

    # Checks walk every template of the library headers. This leaves out those that nothing uses.
    flags.add_all(["-fdelayed-template-parsing", "-Wno-delayed-template-parsing-in-cxx20"])
    flags.add_all(context.defines, format_each = "-D%s")
    flags.add_all(context.local_defines, format_each = "-D%s")
    flags.add_all(context.includes, before_each = "-I")
    flags.add_all(context.quote_includes, before_each = "-iquote")
    flags.add_all(context.system_includes, before_each = "-isystem")
    flags.add_all(getattr(ctx.rule.attr, "copts", []))
    sources = getattr(ctx.rule.files, "srcs", [])
    stamps = []
    for source in sources:
        is_written = source.is_source or source.basename.endswith(".unit.cc")
        if not is_written or source.extension not in ["c", "cc"]:
            continue
        stamp = ctx.actions.declare_file("{}.tidy/{}.ok".format(ctx.label.name, source.path))
        ctx.actions.run_shell(
            inputs = depset(sources + [ctx.file._config], transitive = [context.headers]),
            outputs = [stamp],
            # It counts the warnings that it hides, so its output is shown only if it fails.
            command = 'clang-tidy-19 --quiet "${@:2}" >"$1" 2>&1 || { cat "$1"; exit 1; }',
            arguments = [stamp.path, source.path, "--", "-std=c11" if source.extension == "c" else "-std=c++20", flags],
            mnemonic = "ClangTidy",
            progress_message = "clang-tidy " + source.path,
            use_default_shell_env = True,
        )
        stamps.append(stamp)
    return [OutputGroupInfo(tidy = depset(stamps))]

tidy = aspect(
    _tidy_impl,
    attrs = {"_config": attr.label(default = "//:.clang-tidy", allow_single_file = True)},
    toolchains = [_CC],
)
