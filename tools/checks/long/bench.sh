#!/usr/bin/env bash
# Each benchmark still works, on a small sample. No speed is judged.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/../common.bash"

bench() { tools/bench "$@" | tee "$log"; }

# Reading the faults, or the reasons of equivalent mutants, checks that all of them still apply.
bench faults --only six-byte-load --seconds 5
expect_log '^\{"planted":1,"baseline_found":1,"found":1,.*"afl_found":1,'
bench mutants --only '*-avx2 lanes.h: static Vector M??(Vector a, Vector b) *' --sample 2
expect_log '^\{"mutants":([1-9]),"killed":\1,"equivalent":0,"baseline_killed":[1-9],"loop_killed":[1-9],"baseline_untested":0,"population":[0-9]+\}$'
bench mutants --fresh --only 'reduce-driver *' --sample 2
expect_log '^\{"mutants":2,"killed":[12],.*"baseline_killed":0,"loop_killed":0,"baseline_untested":[12],'
bench throughput --seconds 0.02
expect_log '^\{"ratio":[0-9]'
bench campaign --only 'fault/left-shift-wraps'
expect_log '^\{"speedup":[0-9.]+,"misses":0,'
bench campaign --only '*_share' --seconds 2
expect_log '^\{"library_share":0\.[0-9]+,"triage_share":0\.'
bench kernels --sample 3 --seconds 0.01
expect_log '^\{"layers":3,"ratio":[0-9.]+,"worst":[0-9]'
bench scaling --seconds 1
expect_log '"two_jobs":[0-9]'
