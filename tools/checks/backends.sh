#!/usr/bin/env bash
# Each backend, from each suite and on each architecture of its row: a short search, and the tests
# of the later suites, which no wildcard runs. Only with --all does it take `trixie`, emulate
# `bookworm`, and measure how wide a known bug is.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base suites emulator

sort_libraries
options=(--test_timeout=1800)
if [[ ${1:-} != --all ]]; then
  mapfile -t current < <(printf '%s\n' "${current[@]}" | grep -E '/forky/|/bookworm/x86_64$')
  options=('--test_filter=-KnownBugs.*Wide*')
fi
bazel query "attr(tags, '$(IFS='|' && echo "${current[*]}")', attr(tags, suite, tests(//...)))" >"$scratch/tests"
bazel test --show_progress_rate_limit=15 --target_pattern_file="$scratch/tests" "${options[@]}"

# What a search finds depends on the CPU, so a finding is no failure here. The time bounds the work
# of explaining one.
for group in "${current[@]}"; do
  IFS=/ read -r backend suite arch <<<"$group"
  status=0
  tools/lanefuzz fuzz --backend "$backend" --suite "$suite" --arch "$arch" --runs 600 --time 15 --seed 1 --jobs 1 \
    --out "$scratch/$group" >"$log" 2>&1 || status=$?
  expect_log '^[1-9][0-9]* cases in '
  ((status <= 1)) || fail "exit $status from $group"
  echo "$group: $(grep ' cases in ' "$log")"
  cp "$scratch/$group/report.json" "$log"
  expect_log "\"suite\": \"$suite\""
  expect_log "\"package\": \"$(packages_of "$backend" | cut -d ' ' -f 1) [0-9]"
  expect_log '"version": "[0-9]'
  expect_log "\"repro\": .* --backend $backend --suite $suite\""
done

# ggml multiplies blocks, in plain and repacked weights, whatever is found in it.
if [[ " ${current[*]}" == *" ggml/"* ]]; then
  tools/lanefuzz repro --backend ggml \
    'fully_connected weight_type=q4_k batch=5 input_channels=512 output_channels=24 threads=3' >"$log"
  expect_log '^PASS q4_k-fully_connected-ggml-x64$'
  expect_log '^PASS q4_k-fully_connected-ggml-repacked-haswell$'
fi

# Both engines run a library that needs a newer C library than the machine's.
for engine in libfuzzer afl; do
  tools/lanefuzz fuzz --backend onednn --suite trixie --op add --kernel '*-sse41' --engine "$engine" \
    --runs 300 --seed 1 --jobs 1 --require '*' --out "$scratch/$engine" | tail -n 2
done
tools/lanefuzz promote --backend onednn --suite trixie --passing --to "$scratch/promoted" add >"$log"
expect_log '/onednn_trixie_add_fixed_.*_test\.cc$'

# Without a plug-in to run, these tests fail unless they are skipped.
build //corpus:onednn_known_bugs_test
echo "the suite has moved" >"$scratch/reason"
LANEFUZZ_SKIP_REASON=$scratch/reason bazel-bin/corpus/onednn_known_bugs_test >"$log"
expect_log '^the suite has moved'
