#!/usr/bin/env bash
# `layers` on every model of ONNX's test data, and on a file from ggml's own writer. Their lines pass.
# shellcheck source=tools/checks/common.bash
source "$(dirname "$0")/common.bash"
need base suites models test

data=/usr/share/libonnx-testdata/data
tools/lanefuzz layers "$data/node/test_relu/model.onnx" &>/dev/null
while read -r model; do
  built_lanefuzz layers "$model" 2>>"$scratch/accounts" || fail "exit $? from $model"
done < <(find "$data" -name model.onnx) | sed 's/ *#.*//' | sort -u | grep . >"$scratch/lines.txt"
awk '/^layers:/ { models++; stated += $2; others += $(NF - 2) }
     END { print models, "models:", stated, "layers stated,", others, "not" }' "$scratch/accounts"

# Each line must pass on some kernel: one that none takes would go unseen among the others.
expect_each_passes() {
  split --lines 20 "$1" "$1.part"
  for part in "$1".part*; do
    built_lanefuzz repro "${@:2}" "$part" || (($? == 1)) || fail "no verdict on $(cat "$part")"
  done >"$log"
  # Any model's attention meets ggml's known bug attention-f16-sums, in these kernels alone.
  if grep -E '^[A-Z_]+ ' "$log" | grep -vE '^(PASS|SKIP|MISMATCH [^ ]*-attention-ggml-f16-f32acc-)'; then
    fail "those kernels failed"
  fi
  awk '/^[a-z]/ { line = $0 } /^PASS/ { print line }' "$log" | sort -u | diff "$1" - ||
    fail "no kernel ran those lines"
  echo "$(wc -l <"$1") distinct lines pass"
}
tools/lanefuzz list >/dev/null
expect_each_passes "$scratch/lines.txt"

sort_libraries
[[ ${current[*]} == *ggml/forky/x86_64* ]] || exit "$SKIPPED"
tools/lanefuzz list --backend ggml >/dev/null
origin=bazel-bin/third_party/ggml/forky/x86_64/origin.json
prefix=$(grep -oP '"prefix":"\K[^"]*' "$origin")
mapfile -t loader < <(grep -oP '"loader":\[\K[^]]*' "$origin" | grep -oP '"\K[^",]+')
cat >"$scratch/write.c" <<'C'
#include <ggml.h>
#include <gguf.h>

int main(int argc, char** argv) {
  struct ggml_context* memory = ggml_init((struct ggml_init_params){.mem_size = 1 << 22});
  struct gguf_context* file = gguf_init_empty();
  gguf_set_val_str(file, "general.architecture", "llama");
  gguf_set_val_u32(file, "llama.embedding_length", 256);
  gguf_set_val_u32(file, "llama.attention.head_count", 4);
  gguf_set_val_u32(file, "llama.attention.head_count_kv", 2);
  gguf_set_val_f32(file, "llama.attention.layer_norm_rms_epsilon", 1e-6F);
  gguf_set_val_f32(file, "llama.rope.freq_base", 5e5F);
  const enum ggml_type types[] = {GGML_TYPE_F32,  GGML_TYPE_F16,  GGML_TYPE_Q4_0,
                                  GGML_TYPE_Q4_K, GGML_TYPE_Q6_K, GGML_TYPE_IQ4_XS};
  for (int i = 0; i < 6; ++i) {
    struct ggml_tensor* weights = ggml_new_tensor_2d(memory, types[i], 256, 24);
    gguf_add_tensor(file, ggml_format_name(weights, "blk.%d.ffn_up.weight", i));
  }
  gguf_add_tensor(file, ggml_set_name(ggml_new_tensor_1d(memory, GGML_TYPE_F32, 256), "output_norm.weight"));
  return !gguf_write_to_file(file, argv[argc - 1], false);
}
C
clang-19 "$scratch/write.c" -I"$prefix/include" -L"$prefix/lib" -lggml-base -Wl,--allow-shlib-undefined \
  -Wl,-rpath,"$prefix/lib" -o "$scratch/write"
"${loader[@]}" "$scratch/write" "$scratch/model.gguf"
built_lanefuzz layers --backend ggml "$scratch/model.gguf" 2>"$log" | sed 's/ *#.*//' | sort -u | grep . >"$scratch/gguf.txt"
expect_log '; 0 not stated$'
expect_each_passes "$scratch/gguf.txt" --backend ggml
