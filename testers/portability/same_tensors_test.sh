#!/usr/bin/env bash
# Takes the native print_hashes, a launcher, and print_hashes for Arm.
set -euo pipefail
"$1" >"$TEST_TMPDIR/native"
"$2" "$3" >"$TEST_TMPDIR/aarch64"
[[ -s $TEST_TMPDIR/native ]]
diff "$TEST_TMPDIR/native" "$TEST_TMPDIR/aarch64" | head -n 40
echo "$(wc -l <"$TEST_TMPDIR/native") cases are the same"
