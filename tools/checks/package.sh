#!/usr/bin/env bash
# The package, read-only in an awkward place, takes a user from a bug to a passing CTest.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need cmake

archive=$(tools/package "$scratch" | tail -n 1)
place="$scratch/a place" project="$scratch/my project"
mkdir "$place"
tar --extract --file "$archive" --directory "$place"
cp -R "$place/lanefuzz/share/lanefuzz/docs/examples" "$project"
ln -s "$place/lanefuzz/bin/lanefuzz" "$scratch/lanefuzz"
chmod -R a-w "$place"
chmod a+rX "$scratch" "$place"

for page in "$place"/lanefuzz/share/lanefuzz/{,docs/}*.md; do
  while read -r link; do
    [[ -e ${page%/*}/$link ]] || fail "${page##*/} links to $link, which the package lacks"
  done < <(grep -oP '(?<!\[)\]\(\K(?!https?:)[^)#]+' "$page")
done

as_user=(env --ignore-environment PATH="$scratch:/usr/bin:/bin")
if ((EUID == 0)); then
  chown -R nobody "$project"
  as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${as_user[@]}")
fi
user() { "${as_user[@]}" "$@"; }
rebuild() {
  user cmake -B build -DCMAKE_PREFIX_PATH="$place/lanefuzz" -DCMAKE_C_COMPILER=gcc \
    -DCMAKE_CXX_COMPILER=g++ --log-level=WARNING "$@"
  user cmake --build build
}
cd "$project"

[[ $(user lanefuzz --version) == *"commit $(commit), plug-in ABI version "* ]] || fail "--version"
for engine in libfuzzer afl; do
  user lanefuzz fuzz --op max_pool --engine "$engine" --runs 2000 --seed 1 --jobs 1 | tail -n 2
done
backends=("$place"/lanefuzz/libexec/lanefuzz/kernels/adapters/*)
for backend in builtin "${backends[@]##*/}"; do
  user lanefuzz repro --backend "$backend" 'max_pool input=3x3 kernel=2x2' | tail -n 1
done
expect_exit 2 user lanefuzz list --backend onednn --suite bookworm
expect_exit 2 user lanefuzz promote --passing max_pool
user lanefuzz promote --passing --backend onednn --to regressions add
user lanefuzz promote --passing --kernel '*-scalar' --to regressions 'max_pool input=3x3 kernel=2x2'

if ! grep -qw avx2 /proc/cpuinfo; then
  echo "SKIPPED: the rest runs the examples, which need AVX2"
  exit "$SKIPPED"
fi
rebuild
gemm=(--plugin build/gemm.so)
found='fully_connected input=5x2 input_channels=9 output_channels=23'
expect_exit 1 user lanefuzz fuzz "${gemm[@]}" --runs 2000 --seed 1 --jobs 1
expect_exit 1 user lanefuzz repro "${gemm[@]}" "$found"
[[ $(user lanefuzz minimize "${gemm[@]}" "$found" | tail -n 1) == *' output_channels=3'* ]] || fail minimize
user lanefuzz promote "${gemm[@]}" --to regressions "$found"

user cmake --build build
expect_exit 8 user ctest --test-dir build --output-on-failure --output-log failed.log
grep -q MISMATCH failed.log || fail "the promoted test failed for another reason"
rebuild -DCMAKE_C_FLAGS=-DFIXED
user ctest --test-dir build --output-on-failure --output-log passed.log
for source in regressions/*_test.cc; do
  grep -q "$(basename "$source" .cc)\..* Passed " passed.log || fail "$source should have run"
done
