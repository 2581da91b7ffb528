#!/usr/bin/env bash
# Arm Compute Library under qemu: a short search, and a standalone file that passes. arm.sh runs
# its tests.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base suites emulator

acl() { tools/lanefuzz "$1" --backend acl --suite bookworm "${@:2}"; }

acl fuzz --runs 5000 --seed 1 --jobs 1 --require '*' --out "$scratch/run" | tail -n 2

# The library fills this input's border. Without its infinity, the file has nothing to report.
expect_exit 1 acl repro --standalone --out "$scratch/repro.cc" \
  'max_pool input=2x1 channels=2 kernel=2x1 padding=1,0,0,0 layout=nchw input_data=-inf,1,2,3' >/dev/null
expect_exit 1 run_standalone repro.cc 2>&1 | tee "$log"
expect_log '^FAILED: output 0 is'
sed -i 's/-INFINITY/-1/g' "$scratch/repro.cc"
run_standalone repro.cc
