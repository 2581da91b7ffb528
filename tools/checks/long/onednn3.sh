#!/usr/bin/env bash
# The oneDNN adapter on version 3, through --library-prefix.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/../common.bash"
need_conda onednn=3.13

onednn3=(--backend onednn --library-prefix "$conda")
tools/lanefuzz list "${onednn3[@]}" >"$scratch/list"
grep '^kernels of .* 3\.13' "$scratch/list" || fail "another version was loaded"

window='input=7x9 kernel=3x2 stride=2x1 padding=1,0,1,1'
for type in f32 qs8; do
  cat <<CASES
fully_connected type=$type batch=3 input_channels=19 output_channels=11
conv type=$type $window input_channels=5 output_channels=11 groups=2
deconv type=$type $window input_channels=5 output_channels=11
depthwise_conv type=$type $window channels=19
avg_pool type=$type $window channels=19
max_pool type=${type#q} $window channels=19
add type=$type shape=3x19 shape2=19
mul type=$type shape=3x19 shape2=19
softmax type=$type batch=3 channels=19
CASES
done >"$scratch/cases.txt"
echo "conv_hwc2chw $window input_channels=3 output_channels=11" >>"$scratch/cases.txt"
tools/lanefuzz repro "${onednn3[@]}" "$scratch/cases.txt" | grep -v '^PASS'

# The bug that the catalogue lists for this version, with the library alone.
expect_exit 1 tools/lanefuzz repro "${onednn3[@]}" --kernel '*-sse41' --standalone \
  --out "$scratch/repro.c" 'conv batch=2 output_batch_stride=2'
! run_standalone repro.c || fail "the standalone file passes"
