#!/usr/bin/env bash
# The catalogue's page, the README's headline and the regression tests follow corpus/known_bugs.txt.
set -euo pipefail

fail() { echo "$1" >&2 && exit 1; }

awk -f tools/manual/bugs.awk corpus/known_bugs.txt | diff docs/bugs.md - ||
  fail "run: awk -f tools/manual/bugs.awk corpus/known_bugs.txt >docs/bugs.md"

read -r ordinary extreme < <(awk -F '|' '$2 == " all " { print $3, $4 }' docs/bugs.md)
for words in "$ordinary ordinary bugs" "$extreme more"; do
  grep -qF "$words" README.md || fail "the README does not say \"$words\""
done

# A test names its bug in its first line.
# shellcheck disable=SC2016
sed -nE 's/^\| `([^`]+)` \| ([a-z]*) \|.*/\1 \2/p' docs/bugs.md | while read -r name class; do
  [[ -n $class ]] || fail "$name has no class"
  [[ $class == unsupported ]] || grep -qxE "// $name: .*" corpus/regressions/*_test.cc || fail "$name has no test"
done
