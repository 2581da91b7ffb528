#!/usr/bin/env bash
# clang-tidy on each source file, as Bazel actions so that only what changed is checked again.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base afl xnnpack onednn test lint

bazel query 'kind("cc_(binary|library|test) rule", //... except //corpus/regressions/... except //tools/tests:promoted)' \
  >"$scratch/targets"
build --keep_going --aspects=//tools/toolchain:tidy.bzl%tidy --output_groups=tidy \
  --target_pattern_file="$scratch/targets"
