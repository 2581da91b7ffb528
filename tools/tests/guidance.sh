#!/usr/bin/env bash
# Measures how soon a search meets the triggers in needle_kernels.cc; docs/benchmarks.md has the
# figures. Its arguments go to `lanefuzz fuzz`. For each trigger it prints the cases that each seed
# needed, fewest first, and nothing for a seed that missed.
set -euo pipefail
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

bazel build //tools/tests:needles.so
for seed in 1 2 3 4 5; do
  NEEDLES=$scratch/log tools/lanefuzz fuzz --plugin bazel-bin/tools/tests/needles.so --no-seeds \
    --runs 20000 --jobs 1 --seed "$seed" --out "$scratch/$seed" "$@" >&2
done
sort -k1,1 -k2,2n "$scratch/log" | awk '
  $1 != name { printf "%s%-12s", name ? "\n" : "", $1; name = $1 }
  { printf " %6d", $2 }
  END { print "" }'
