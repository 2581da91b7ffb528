#!/usr/bin/env bash
# The committed seeds cover the built-in kernels, and merging loses no coverage and no file.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"

if ! grep -qw avx2 /proc/cpuinfo; then
  echo "SKIPPED: this CPU cannot run every built-in kernel"
  exit "$SKIPPED"
fi

tools/lanefuzz coverage --missed --min-lines 98 --min-branches 95 --require '*'
expect_exit 1 tools/lanefuzz coverage --op softmax --min-lines 98 >/dev/null

cd "$scratch"
lanefuzz() { "$root/tools/lanefuzz" "$@" --op avg_pool; }
total() { lanefuzz coverage "$@" | grep '^total'; }
for seed in 1 2; do
  lanefuzz fuzz --no-seeds --runs 3000 --seed "$seed" --jobs 1 --out "run$seed" | tail -n 2
done
cp -r run1 copy
lanefuzz corpus merge run1 run2/corpus --out merged
diff -r run1 copy
(($(find merged/corpus -type f | wc -l) < $(find run[12]/corpus -type f | wc -l))) ||
  fail "merging kept every input"
[[ $(total merged) == "$(total run1 run2)" ]] || fail "merging lost coverage"
lanefuzz corpus merge run2 run1 --out merged | grep ' 0 added' || fail "merging twice added inputs"
lanefuzz fuzz --no-seeds --runs 100 --jobs 1 --out merged | tail -n 2

mkdir lines
printf '# mine\r\nAVG_POOL channels=3' | tee lines/avg_pool.txt >mine
lanefuzz corpus merge merged --lines --kernel 'f32-*' --out lines
cmp -n "$(wc -c <mine)" mine lines/avg_pool.txt
lanefuzz corpus merge merged --lines --kernel 'f32-*' --out lines | grep ' 0 added' ||
  fail "simplifying lost an edge"
# Lines alone: a branch that the compiler turns into a select is not an edge.
[[ $(total lines --kernel 'f32-*' | cut -d % -f 1) == "$(total merged mine --kernel 'f32-*' | cut -d % -f 1)" ]] ||
  fail "the case lines lost coverage"

# A plug-in that crashes on one case: that case is kept whole, and the next still runs.
build //fuzz/report:hostile{,.libfuzzer,.coverage}.so
plugin=$root/bazel-bin/fuzz/report/hostile
printf 'max_pool type=u8 %s\n' channels=54321 'input=9x1 channels=60000' >crashing
"$root/tools/lanefuzz" corpus merge crashing --plugin "$plugin.libfuzzer.so" --lines --out kept
grep -x 'max_pool type=u8 channels=54321' kept/max_pool.txt || fail "a crash was lost"
grep -v 54321 kept/max_pool.txt || fail "the case after a crash was lost"
expect_exit 1 "$root/tools/lanefuzz" coverage crashing --plugin "$plugin.coverage.so" |
  grep -x 'cases: 2, failures: 2'
expect_exit 2 "$root/tools/lanefuzz" coverage crashing --plugin "$plugin.so"
expect_exit 2 "$root/tools/lanefuzz" corpus merge crashing --plugin "$plugin.so" --lines --out new

# A folder of someone's own, and a source that is missing.
mkdir -p own/corpus
expect_exit 2 lanefuzz corpus merge merged --out own
expect_exit 2 lanefuzz corpus merge merged absent --out new
[[ ! -e new ]] || fail "a refused merge made its folder"
