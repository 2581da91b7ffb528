#!/usr/bin/env bash
# Reports in Chromium: of a campaign on XNNPACK, of one on a plug-in with hostile names, and of one
# resumed from the golden report.json, which has findings of every sort.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base
if ! command -v chromium >/dev/null; then
  if [[ $(system ID) != debian ]]; then
    echo "SKIPPED: there is no chromium, and only Debian has it as a package"
    exit "$SKIPPED"
  fi
  need browser
fi

build //fuzz/report:hostile.so
fuzz() {
  expect_exit 1 tools/lanefuzz fuzz --op max_pool --no-known --runs 5000 --seed 1 --jobs 1 "$@" |
    tail -n 2
}
fuzz --backend xnnpack --kernel 'f32-*' --out "$scratch/real"
fuzz --plugin bazel-bin/fuzz/report/hostile.so --out "$scratch/hostile"
mkdir "$scratch/resumed"
touch "$scratch/resumed/.lanefuzz-campaign"
cp fuzz/report/golden/report.json "$scratch/resumed"
cp bazel-bin/fuzz/report/hostile.so "$scratch/example.so"
fuzz --plugin "$scratch/example.so" --out "$scratch/resumed"

flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
  --disable-component-update --disable-sync --user-data-dir="$scratch/profile"
  --allow-file-access-from-files --virtual-time-budget=60000)
# Chromium will not start as root with its sandbox on.
((EUID != 0)) || flags+=(--no-sandbox)
cp fuzz/report/page_test.html "$scratch"
timeout 300 chromium "${flags[@]}" --dump-dom "file://$scratch/page_test.html" \
  >"$scratch/dom" 2>"$scratch/log" || fail "Chromium failed: $(tail "$scratch/log")"

grep -E '^(ok|FAILED): ' "$scratch/dom"
! grep -q '^FAILED: ' "$scratch/dom" || fail "the page is wrong"
grep -qx finished "$scratch/dom" || fail "the page's test did not finish"
