#!/usr/bin/env bash
# clang-format and shellcheck. Generated tests are left out.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need lint

sources '\.(c|cc|h)$' | grep -zvE '^\./corpus/regressions/|/golden/' | xargs -0 clang-format-19 --dry-run --Werror
sources . | xargs -0 grep -lZE '^(#!/usr/bin/env bash|#!/bin/bash|# shellcheck shell=)' | grep -zv '\.md$' |
  xargs -0 shellcheck --external-sources
