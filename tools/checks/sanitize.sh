#!/usr/bin/env bash
# The harness and the references under ASan and UBSan, which the ordinary build keeps for kernels.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base models test

bazel test --config=sanitize --symlink_prefix=/ --show_progress_rate_limit=15 --test_tag_filters=-plugin \
  --build_tests_only //fuzz/... //reference/... //testers/...
