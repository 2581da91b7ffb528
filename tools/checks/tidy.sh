#!/usr/bin/env bash
# clang-tidy on each source file, as Bazel actions so that only what changed is checked again.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base afl bench suites models test lint

# Takes a query, and then Bazel's options.
tidy() {
  bazel query "kind('cc_(binary|library|test) rule', $1)" >"$scratch/targets"
  build --keep_going --symlink_prefix=/ --aspects=//tools/toolchain:tidy.bzl%tidy --output_groups=tidy \
    --target_pattern_file="$scratch/targets" "${@:2}"
}

# An adapter is checked against its first suite, and for Arm only what differs there.
later='filter(":.*/", attr(tags, adapter, //...))'
# One may no longer compile once its suite has moved.
sort_libraries
for group in "${moved[@]}"; do later+=" + attr(deps, ':${group%/*}', //kernels/adapters/...)"; done
later="($later)"
arm_only="(attr(target_compatible_with, aarch64, //...) + attr(deps, :acl/, //...) except $later)"
generated='(//corpus/regressions/... + //tools/tests:promoted + attr(tags, "emulated|suite", //...))'
tidy "//... except $generated except $later except $arm_only"
tidy "$arm_only + //kernels/builtin:kernels + //kernels/adapters/xnnpack:xnnpack.so" \
  --platforms=//tools/toolchain:linux_aarch64 --platform_suffix=aarch64
