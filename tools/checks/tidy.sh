#!/usr/bin/env bash
# clang-tidy on each source file, as Bazel actions so that only what changed is checked again.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base afl xnnpack onednn test lint aarch64 xnnpack-aarch64 acl-aarch64

# Takes a query, and then Bazel's options.
tidy() {
  bazel query "kind('cc_(binary|library|test) rule', $1)" >"$scratch/targets"
  build --keep_going --aspects=//tools/toolchain:tidy.bzl%tidy --output_groups=tidy \
    --target_pattern_file="$scratch/targets" "${@:2}"
}

arm_only='(attr(target_compatible_with, aarch64, //...) + attr(deps, //third_party:acl, //...))'
tidy "//... except //corpus/regressions/... except //tools/tests:promoted except attr(tags, aarch64, //...) except $arm_only"
tidy "$arm_only + //kernels/builtin:kernels + //kernels/adapters/xnnpack:xnnpack.so" \
  --platforms=//tools/toolchain:linux_aarch64 --platform_suffix=aarch64
