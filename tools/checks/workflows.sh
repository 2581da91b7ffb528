#!/usr/bin/env bash
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need_conda actionlint

"$conda/bin/actionlint" .github/workflows/*.yml
