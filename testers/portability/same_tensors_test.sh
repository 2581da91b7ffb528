#!/usr/bin/env bash
# Takes the native print_hashes, a launcher, and print_hashes for another architecture.
set -euo pipefail
"$1" >"$TEST_TMPDIR/native"
"$2" "$3" >"$TEST_TMPDIR/foreign"
[[ -s $TEST_TMPDIR/native ]]
diff "$TEST_TMPDIR/native" "$TEST_TMPDIR/foreign" | head -n 40
echo "$(wc -l <"$TEST_TMPDIR/native") cases are the same"
