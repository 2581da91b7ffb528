#!/usr/bin/env bash
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need_conda buildifier

sources '(BUILD|WORKSPACE|MODULE\.bazel|\.bzl)$' | xargs -0 "$conda/bin/buildifier" -mode=check -lint=warn
