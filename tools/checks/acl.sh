#!/usr/bin/env bash
# Arm Compute Library under qemu: a short search, and a standalone file that passes. arm.sh runs
# its tests.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base suites emulator

acl() { tools/lanefuzz "$1" --backend acl --suite bookworm "${@:2}"; }

acl fuzz --runs 5000 --seed 1 --jobs 1 --require '*' --out "$scratch/run" | tail -n 2

# Without its check of the output, the file has nothing to report.
expect_exit 1 acl repro --kernel '*-neon' --no-explain --standalone --out "$scratch/repro.cc" \
  'fully_connected type=qs8 bias_data=20000000' >/dev/null
expect_exit 1 run_standalone repro.cc 2>&1 | tee "$log"
expect_log '^FAILED: output 0 is'
sed -i '/^  check_output(/d' "$scratch/repro.cc"
run_standalone repro.cc
