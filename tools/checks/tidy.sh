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

# An adapter is checked against the last of its suites, and for another architecture only what
# differs there. A suite comes first in an adapter's name, unless it is the adapter's first.
later='(attr(tags, adapter, //...) except (filter(":forky/", //...) + //kernels/adapters/ggml/...))'
# One may no longer compile once its suite has moved.
sort_libraries
for group in "${moved[@]}"; do later+=" + attr(deps, ':${group%/*}', //kernels/adapters/...)"; done
later="($later)"
arm_only="(attr(target_compatible_with, aarch64, //...) + attr(deps, :acl/, //...) except $later)"
riscv_only='attr(target_compatible_with, riscv64, //...)'
generated='(//corpus/regressions/... + //tools/tests:promoted + attr(tags, "emulated|suite", //...))'
tidy "//... except $generated except $later except $arm_only except $riscv_only"
tidy "$arm_only + //kernels/builtin:kernels + //kernels/adapters/xnnpack:forky/xnnpack.so except $later" \
  --platforms=//tools/toolchain:linux_aarch64 --platform_suffix=aarch64
tidy "$riscv_only" --platforms=//tools/toolchain:linux_riscv64 --platform_suffix=riscv64
