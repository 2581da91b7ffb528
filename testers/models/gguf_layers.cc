#include "testers/models/gguf_layers.h"

#include <algorithm>
#include <set>

#include "testers/case/bad_input.h"
#include "testers/case/operand.h"

namespace lanefuzz::models {
namespace {

class LanguageModel {
 public:
  LanguageModel(const GgufHeader& header, LayerList& list) : header_(header), list_(list) {
    const auto named = header.texts.find("general.architecture");
    if (named != header.texts.end()) prefix_ = named->second + ".";
    for (const GgufTensor& tensor : header.tensors) names_.insert(tensor.name);
  }

  void AddLayers(const std::set<int64_t>& batches, int64_t context) {
    for (const GgufTensor& tensor : header_.tensors) {
      const std::string refusal = RefusalOf(tensor);
      if (!refusal.empty()) list_.Refuse(tensor.name, refusal);
      for (const int64_t tokens : batches) {
        if (refusal.empty() && IsWeight(tensor)) AddWeight(tensor, tokens);
      }
    }
    const double blocks = Parameter("attention.head_count") > 0 ? Parameter("block_count", 1) : 0;
    for (size_t block = 0; block < std::min(blocks, kMostBlocks); ++block) {
      for (const int64_t tokens : batches) AddAttention(block, tokens, std::max(context, tokens));
    }
  }

 private:
  static constexpr double kMostBlocks = 4096;

  // A parameter may differ from block to block.
  double Parameter(const std::string& key, double otherwise = 0, size_t block = 0) const {
    const auto found = header_.numbers.find(prefix_ + key);
    if (found == header_.numbers.end()) return otherwise;
    return found->second[std::min(block, found->second.size() - 1)];
  }

  // An embedding is only looked up, unless it also makes the model's output.
  bool IsWeight(const GgufTensor& tensor) const {
    const std::string& name = tensor.name;
    if (name == "token_embd.weight") return !names_.contains("output.weight");
    return !name.ends_with("bias") && !name.ends_with("_embd.weight") && !name.starts_with("rope_");
  }

  static bool IsNorm(const GgufTensor& tensor) {
    return tensor.name.find("norm") != std::string::npos;
  }

  std::string RefusalOf(const GgufTensor& tensor) const {
    if (!IsWeight(tensor) || (IsNorm(tensor) && !tensor.extents.empty())) return "";
    if (tensor.extents.size() < 2) return "a vector that is not a norm's";
    if (tensor.name.find("conv") != std::string::npos || tensor.extents.size() == 4)
      return "a convolution, whose input and stride the file does not give";
    if (std::ranges::count(Formats(), tensor.format, &Format::name) > 0) return "";
    return fmt::format("weights of {}; with --backend ggml, its formats are known", tensor.format);
  }

  void AddWeight(const GgufTensor& tensor, int64_t tokens) {
    if (IsNorm(tensor)) {
      const double rms = Parameter("attention.layer_norm_rms_epsilon");
      const double layer = Parameter("attention.layer_norm_epsilon");
      const bool is_rms = rms > 0 || layer == 0;
      list_.Add({tensor.name,
                 fmt::format("norm function={} epsilon={}", is_rms ? "rms" : "layer",
                             rms + layer == 0 ? 1e-5F : static_cast<float>(is_rms ? rms : layer)),
                 {{"shape", tokens, fmt::format("x{}", tensor.extents[0])}}});
      return;
    }
    list_.Add(
        {tensor.name,
         fmt::format("fully_connected weight_type={} bias=false input_channels={}",
                     tensor.format == "f32" ? "auto" : tensor.format, tensor.extents[0]),
         {{"batch", tokens}, {"output_channels", tensor.extents[1]}},
         tensor.extents.size() == 3 ? fmt::format("one matrix of {}", tensor.extents[2]) : ""});
  }

  void AddAttention(size_t block, int64_t tokens, int64_t context) {
    const double heads = Parameter("attention.head_count", 0, block);
    const double kv_heads = Parameter("attention.head_count_kv", heads, block);
    if (heads == 0 || kv_heads == 0) return;
    const double size = Parameter("attention.key_length", Parameter("embedding_length") / heads);
    const auto unless = [](std::string_view field, double value, double usual) {
      return value == usual ? "" : fmt::format(" {}={}", field, static_cast<float>(value));
    };
    list_.Add({fmt::format("blk.{} attention", block),
               fmt::format("attention key_type=f16 value_type=f16 heads={} head_size={} mask={}",
                           heads, size, Parameter("attention.causal", 1) != 0 ? "causal" : "none") +
                   unless("kv_heads", kv_heads, heads) +
                   unless("value_size", Parameter("attention.value_length", size), size) +
                   unless("softcap", Parameter("attn_logit_softcapping"), 0) +
                   unless("max_bias", Parameter("attention.max_alibi_bias"), 0),
               {{"queries", tokens}, {"keys", context}}});

    const auto rope = header_.numbers.lower_bound(prefix_ + "rope.");
    if (rope == header_.numbers.end() || !rope->first.starts_with(prefix_ + "rope.")) return;
    const auto scaling = header_.texts.find(prefix_ + "rope.scaling.type");
    const bool is_linear = scaling == header_.texts.end() || scaling->second == "linear";
    const double factor = is_linear ? Parameter("rope.scaling.factor", 1) : 1;
    const std::string turning =
        unless("rotary_dim", Parameter("rope.dimension_count", size), size) +
        unless("base", Parameter("rope.freq_base", 10000), 10000) +
        unless("frequency_scale", factor > 0 ? 1 / factor : 1, 1) +
        (names_.contains("rope_freqs.weight") ? " frequency_factors=true" : "");
    for (const char* pairing : {"adjacent", "halves"}) {
      for (const double count : std::set{heads, kv_heads}) {
        list_.Add({fmt::format("blk.{} rope", block),
                   fmt::format("rope heads={} head_size={} position={} pairing={}{}", count, size,
                               context - tokens, pairing, turning),
                   {{"tokens", tokens}},
                   is_linear || scaling->second == "none" ? "" : "without its scaling"});
      }
    }
  }

  const GgufHeader& header_;
  LayerList& list_;
  std::string prefix_;  // of the architecture's keys
  std::set<std::string> names_;
};

}  // namespace

LayerList GgufLayers(const GgufHeader& header, const OpenExtents& given) {
  OpenExtents extents = {{"tokens", 32}, {"context", 256}};
  for (const auto& [name, value] : given) {
    if (!extents.contains(name)) throw UnknownName("--dim", name, {"tokens", "context"});
    extents[name] = value;
  }
  LayerList list;
  list.Assume(fmt::format("For 1 token, and for --dim tokens={} --dim context={}.",
                          extents["tokens"], extents["context"]));
  list.Assume("The file does not say how keys are cached, or RoPE pairs: f16 and both ways here.");
  LanguageModel(header, list).AddLayers({1, extents["tokens"]}, extents["context"]);
  return list;
}

}  // namespace lanefuzz::models
