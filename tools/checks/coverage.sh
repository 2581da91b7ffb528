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
[[ $(total lines --kernel 'f32-*') == "$(total merged mine --kernel 'f32-*')" ]] ||
  fail "the case lines lost coverage"

# A folder of someone's own, and a source that is missing.
mkdir -p own/corpus
expect_exit 2 lanefuzz corpus merge merged --out own
expect_exit 2 lanefuzz corpus merge merged absent --out new
[[ ! -e new ]] || fail "a refused merge made its folder"
