#!/usr/bin/env bash
# Builds a fuzz target for each operator into $OUT, for ClusterFuzzLite and OSS-Fuzz alike.
# docs/continuous.md lists the LANEFUZZ_ variables, which choose operators and kernels.
set -euo pipefail
: "${CC:?}" "${CXX:?}" "${CFLAGS?}" "${CXXFLAGS?}" "${LIB_FUZZING_ENGINE:?}" "${OUT:?}"

# The services run a copy of this script, in the checkout.
root=$(dirname "$(dirname "$(realpath "$0")")")
[[ -f $root/tools/services/targets.mk ]] || root=$PWD

# Make runs in the checkout, and the caller's paths are relative to here.
absolute() { (($# == 0)) || realpath -e -- "$@"; }
read -ra kernels <<<"$(tr '\n' ' ' <<<"${LANEFUZZ_KERNELS:-}")"
objects=$(absolute "${kernels[@]}" | tr '\n' ' ')
known=$(absolute ${LANEFUZZ_KNOWN_BUGS:+"$LANEFUZZ_KNOWN_BUGS"})
seeds=$(absolute "${LANEFUZZ_SEEDS:-$root/corpus/seeds}")
mkdir -p "$OUT"
OUT=$(absolute "$OUT")
if [[ -z ${WORK:-} ]]; then
  WORK=$(mktemp -d)
  trap 'rm -rf "$WORK"' EXIT
fi

export OUT LANEFUZZ_KERNELS=$objects LANEFUZZ_KNOWN_BUGS=$known LANEFUZZ_SEEDS=$seeds
make --directory="$root" --file=tools/services/targets.mk --jobs="$(nproc)" --silent \
  work="$(realpath -m "$WORK/lanefuzz")"
