#!/usr/bin/env bash
# A short seeded run on every built-in kernel, with each engine.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"

for engine in libfuzzer afl; do
  tools/lanefuzz fuzz --engine "$engine" --runs 100000 --seed 1 --jobs 1 --require '*-scalar' \
    --out "$scratch/$engine" | tail -n 30
done
