"""The system's clang as a Bazel toolchain, with sanitizers and fuzzing engines as features."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load("@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path")
load("@lanefuzz_machine//:compiler.bzl", "IS_TESTED", "TOOL_PATHS")
load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load(":flags.bzl", "COMPILE_FLAGS", "CXX_FLAGS", "LLVM")

_CXX = [ACTION_NAMES.cpp_compile]
_COMPILE = _CXX + [ACTION_NAMES.c_compile, ACTION_NAMES.preprocess_assemble]
_LINK_PROGRAM = [ACTION_NAMES.cpp_link_executable]
_LINK = _LINK_PROGRAM + [ACTION_NAMES.cpp_link_dynamic_library, ACTION_NAMES.cpp_link_nodeps_dynamic_library]

# Where vm.mmap_rnd_bits is 32, as on Ubuntu 24.04, a program may be loaded into ASan's heap.
_FIXED_ADDRESS = ["-no-pie"]

def _feature(name, *flags_by_actions, enabled = False):
    return feature(name = name, enabled = enabled, flag_sets = [
        flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])
        for actions, flags in flags_by_actions
        if flags
    ])

def _sanitizer(name, flags, link_flags = []):
    return _feature(
        name,
        # Its checks can make a loop too large to unroll or vectorize as a pragma asks.
        (_COMPILE, flags + ["-gline-tables-only", "-fno-omit-frame-pointer", "-Wno-pass-failed"]),
        (_LINK_PROGRAM, flags + link_flags + ["-fsanitize-link-c++-runtime"]),
    )

def _config_impl(ctx):
    triple = ctx.attr.cpu + "-linux-gnu"
    sysroot = ctx.attr.sysroot
    precompiled = ctx.attr.precompiled

    # Under an emulator ASan costs far more than it adds to guard pages, as docs/arm.md says.
    runtimes = ["-fsanitize=undefined"] if sysroot else ["-fsanitize=address,undefined"] + _FIXED_ADDRESS
    features = [
        feature(name = "supports_pic", enabled = True),
        feature(name = "supports_start_end_lib", enabled = True),
        _feature(
            "defaults",
            (_COMPILE + _LINK, ["--target=" + triple]),
            (_COMPILE, COMPILE_FLAGS),
            (_CXX, CXX_FLAGS),
            (_LINK, ["--driver-mode=g++", "-fuse-ld=lld", "-pthread"]),
            (_LINK, ["-resource-dir={0}/usr/lib/llvm-{1}/lib/clang/{1}".format(sysroot, LLVM)] if sysroot else []),
            enabled = True,
        ),
        # Unvalidated, one file serves every level of optimization and every sanitizer. It fixes
        # the compiler's own macros, so it is not for code with flags that choose an ISA.
        _feature("precompiled_headers", (_CXX, ["-include-pch", precompiled, "-Xclang", "-fno-validate-pch"] if precompiled else [])),
        _feature("strict_warnings", (_COMPILE, [
            "-Wall",
            "-Wextra",
            "-Wshadow",
            "-Werror" if IS_TESTED else "-Wno-error",
            "-Wno-missing-field-initializers",
        ])),
        feature(name = "asan") if sysroot else _sanitizer("asan", ["-fsanitize=address"], _FIXED_ADDRESS),
        _sanitizer("ubsan", ["-fsanitize=undefined", "-fno-sanitize-recover=undefined"]),
        _feature("sanitizer_runtimes", (_LINK_PROGRAM, runtimes)),
        # Edges only: comparisons in a kernel are on addresses, which tell an engine nothing.
        _feature("libfuzzer_edges", (_COMPILE, ["-fsanitize-coverage=inline-8bit-counters,pc-table"])),
        _feature("afl_edges", (_COMPILE, ["-fsanitize-coverage=trace-pc-guard"])),
        _feature("llvm_cov", (_COMPILE + _LINK, ["-fprofile-instr-generate"]), (_COMPILE, [
            "-fcoverage-mapping",
            "-fcoverage-compilation-dir=.",
            # Lets a profile's counters be mapped from its file.
            "-mllvm",
            "-runtime-counter-relocation",
        ])),
    ]

    # buildifier: disable=native-cc-common
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        features = features,
        cxx_builtin_include_directories = ["/usr", TOOL_PATHS["gcc"].rpartition("/bin/")[0] or "/usr"] + ([sysroot] if sysroot else []),
        builtin_sysroot = sysroot or None,
        toolchain_identifier = "clang-" + ctx.attr.cpu,
        host_system_name = "local",
        target_system_name = triple,
        target_cpu = ctx.attr.cpu,
        target_libc = "glibc",
        compiler = "clang",
        abi_version = "local",
        abi_libc_version = "local",
        tool_paths = [tool_path(name = name, path = path) for name, path in TOOL_PATHS.items()],
    )

clang_config = rule(
    _config_impl,
    attrs = {
        "cpu": attr.string(doc = "As both clang and @platforms//cpu spell it."),
        "precompiled": attr.string(doc = "third_party/precompiled.h, if it has been compiled."),
        "sysroot": attr.string(doc = "Of a cross compiler, whose programs run under an emulator."),
    },
    provides = [CcToolchainConfigInfo],
)

def clang_toolchain(name, config, cpu, host):
    """Declares a toolchain for Linux.

    Args:
      name: of the toolchain target.
      config: its `clang_config`.
      cpu: that it builds for.
      host: the CPU that it runs on.
    """
    native.filegroup(name = name + "_files")
    cc_toolchain(
        name = name + "_cc",
        toolchain_config = config,
        tags = ["manual"],
        **{
            kind + "_files": name + "_files"
            for kind in ["all", "compiler", "dwp", "linker", "objcopy", "strip"]
        }
    )
    native.toolchain(
        name = name,
        exec_compatible_with = ["@platforms//cpu:" + host],
        target_compatible_with = ["@platforms//cpu:" + cpu, "@platforms//os:linux"],
        toolchain = name + "_cc",
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
    )
