#include <fmt/format.h>
#include <gtest/gtest.h>

#include <fstream>

#include "testers/case/bad_input.h"
#include "testers/case/random.h"
#include "testers/models/gguf_layers.h"
#include "testers/models/onnx_layers.h"
#include "testers/text/case_line.h"
#include "testers/worker/temporary_folder.h"

namespace lanefuzz::models {
namespace {

template <typename T>
std::string Raw(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

testing::AssertionResult Has(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << text << "\nlacks: " << part;
}

class ModelTest : public testing::Test {
 protected:
  std::filesystem::path Saved(const std::string& bytes) const {
    std::ofstream(folder_.path() / "model", std::ios::binary) << bytes;
    return folder_.path() / "model";
  }

  static std::string Refusal(const std::function<void()>& read) {
    try {
      read();
    } catch (const BadInput& error) {
      return error.what();
    }
    return "accepted";
  }

 private:
  TemporaryFolder folder_;
};

// ---- GGUF ----

std::string Text(const std::string& text) { return Raw<uint64_t>(text.size()) + text; }
std::string Key(const std::string& name, uint32_t value) {
  return Text("llama." + name) + Raw<uint32_t>(4) + Raw(value);
}
std::string Weight(const std::string& name, const std::vector<uint64_t>& extents, uint32_t type) {
  std::string bytes = Text(name) + Raw<uint32_t>(extents.size());
  for (const uint64_t extent : extents) bytes += Raw(extent);
  return bytes + Raw(type) + Raw<uint64_t>(0);
}
std::string Gguf(const std::vector<std::string>& tensors) {
  const std::vector<std::string> keys = {
      Text("general.architecture") + Raw<uint32_t>(8) + Text("llama"),
      Text("tokenizer.ggml.tokens") + Raw<uint32_t>(9) + Raw<uint32_t>(8) + Raw<uint64_t>(1) +
          Text("a"),
      Key("block_count", 2),
      Key("embedding_length", 512),
      Key("attention.head_count", 8),
      Key("attention.head_count_kv", 2),
      Key("rope.dimension_count", 32),
      Text("llama.attention.layer_norm_rms_epsilon") + Raw<uint32_t>(6) + Raw(1e-6F)};
  return fmt::format("GGUF{}{}{}{}{}", Raw<uint32_t>(3), Raw<uint64_t>(tensors.size()),
                     Raw<uint64_t>(keys.size()), fmt::join(keys, ""), fmt::join(tensors, ""));
}
const std::string kSmallGguf = Gguf(
    {Weight("blk.0.attn_q.weight", {512, 24}, 12), Weight("blk.1.attn_q.weight", {512, 24}, 12),
     Weight("blk.0.attn_norm.weight", {512}, 0), Weight("blk.0.ffn_up.weight", {512, 8}, 16)});

TEST_F(ModelTest, AGgufHeaderGivesEachLayerForOneTokenAndForABatch) {
  const LayerList list = GgufLayers(ReadGgufHeader(Saved(kSmallGguf)), {{"tokens", 7}});
  const std::string file = list.CaseFile();
  EXPECT_TRUE(Has(file,
                  "weight_type=q4_k input_channels=512 output_channels=24 bias=false  # "
                  "blk.0.attn_q.weight x2\n"));
  EXPECT_TRUE(Has(file, "batch=7 weight_type=q4_k input_channels=512"));
  EXPECT_TRUE(Has(file, "function=rms type=f32 shape=7x512 epsilon=1e-06"));
  EXPECT_TRUE(Has(file, "queries=7 keys=256 heads=8 kv_heads=2 head_size=64"));
  EXPECT_TRUE(Has(file, "tokens=7 heads=2 head_size=64 rotary_dim=32 pairing=halves position=249"));
  EXPECT_TRUE(Has(list.Account(), "1  weights of iq2_xxs"));
  EXPECT_EQ(ReadCases(Saved(file)).size(), list.entries().size());
}

TEST_F(ModelTest, ALayerTooLargeForACaseKeepsItsDepthAndItsTail) {
  const std::string file =
      GgufLayers(ReadGgufHeader(Saved(Gguf({Weight("output.weight", {4096, 128259}, 14)}))), {})
          .CaseFile();
  EXPECT_TRUE(Has(file, "input_channels=4096 output_channels=8003"));
  EXPECT_TRUE(Has(file, "output_channels is cut from 128259"));
}

TEST_F(ModelTest, NamesStayInTheirComment) {
  const std::string file =
      GgufLayers(ReadGgufHeader(Saved(Gguf({Weight("a\nmax_pool\r\x1b[2J", {32, 2}, 2)}))), {})
          .CaseFile();
  EXPECT_TRUE(Has(file, "# a\\x0amax_pool\\x0d\\x1b[2J x1"));
  for (const Case& c : ReadCases(Saved(file))) EXPECT_NE(c.op->name, "max_pool");
}

TEST_F(ModelTest, ABadGgufFileIsRefusedWithItsCause) {
  const auto refusal = [&](const std::string& bytes) {
    return Refusal([&] { GgufLayers(ReadGgufHeader(Saved(bytes)), {}); });
  };
  for (size_t size = 4; size < kSmallGguf.size(); ++size)
    ASSERT_TRUE(Has(refusal(kSmallGguf.substr(0, size)), "cut short")) << size;
  EXPECT_TRUE(Has(refusal(kSmallGguf + std::string(100, '\0')), "its tensors need 6912 bytes"));
  EXPECT_EQ(refusal(kSmallGguf + std::string(7000, '\0')), "accepted");
  EXPECT_TRUE(Has(refusal("PK\3\4 an archive"), "not a GGUF file"));
  EXPECT_TRUE(Has(refusal("GGUF" + Raw<uint32_t>(3) + Raw(~uint64_t{0})), "claims"));
  EXPECT_TRUE(Has(refusal(Gguf({Weight("w", {1ULL << 40, 1ULL << 40}, 0)})), "over 2^48"));
  Random random(1);
  for (int i = 0; i < 300; ++i) {  // any other outcome ends the test
    std::string damaged = kSmallGguf;
    damaged[random.Below(damaged.size())] = static_cast<char>(random.Next());
    refusal(damaged);
  }
}

// ---- ONNX, in protobuf's encoding ----

std::string Varint(uint64_t n) {
  return n < 128 ? std::string(1, static_cast<char>(n))
                 : static_cast<char>(n | 128) + Varint(n >> 7);
}
std::string Int(int field, uint64_t value) { return Varint(field << 3) + Varint(value); }
std::string Bytes(int field, const std::string& bytes) {
  return Varint(field << 3 | 2) + Varint(bytes.size()) + bytes;
}
constexpr int kFloat = 1, kUint8 = 2, kInt8 = 3;

// An extent that is no number is open.
std::string Input(const std::string& name, const std::vector<std::string>& extents) {
  std::string shape;
  for (const std::string& extent : extents)
    shape += Bytes(1, std::isdigit(extent[0]) != 0 ? Int(1, std::stoi(extent)) : Bytes(2, extent));
  return Bytes(11, Bytes(1, name) + Bytes(2, Bytes(1, Int(1, kFloat) + Bytes(2, shape))));
}
std::string Constant(const std::string& name, int type, const Dims& shape,
                     const std::string& raw = "") {
  std::string tensor;
  for (const int64_t extent : shape) tensor += Int(1, extent);
  return Bytes(5, tensor + Int(2, type) + Bytes(8, name) + Bytes(9, raw));
}
std::string Apply(const std::string& type, const std::vector<std::string>& inputs,
                  const std::string& output, const std::string& attributes = "") {
  std::string node;
  for (const std::string& input : inputs) node += Bytes(1, input);
  return Bytes(1, node + Bytes(2, output) + Bytes(4, type) + attributes);
}
std::string Model(const std::string& graph) {
  return Int(1, 7) + Bytes(7, graph) + Bytes(8, Int(2, 13));
}

const std::string kSmallOnnx =
    Model(Input("x", {"batch", "3", "side", "side"}) + Constant("w", kFloat, {8, 3, 3, 3}) +
          Constant("zero", kFloat, {}, Raw(0.0F)) + Constant("six", kFloat, {}, Raw(6.0F)) +
          Constant("m", kFloat, {8, 5}) + Constant("b", kFloat, {5}) +
          Apply("Conv", {"x", "w"}, "conv1",
                Bytes(5, Bytes(1, "auto_pad") + Bytes(4, "SAME_UPPER") + Int(20, 3))) +
          Apply("Clip", {"conv1", "zero", "six"}, "clipped") + Apply("Erf", {"clipped"}, "erf1") +
          Apply("Erf", {"erf1"}, "erf2") + Apply("GlobalAveragePool", {"erf2"}, "pooled") +
          Apply("Flatten", {"pooled"}, "flat") + Apply("MatMul", {"flat", "m"}, "head") +
          Apply("Add", {"b", "head"}, "biased") + Apply("Relu", {"biased"}, "y"));

TEST_F(ModelTest, OnnxLayersHaveTheirClampsBiasesAndOpenExtents) {
  const LayerList list = OnnxLayers(ReadOnnx(Saved(kSmallOnnx), {{"batch", 2}}));
  EXPECT_EQ(list.CaseFile(),
            "# For --dim batch=2\n# For --dim side=64\n"
            "conv type=f32 batch=2 input=64x64 input_channels=3 output_channels=8 kernel=3x3 "
            "padding=same bias=false output_min=0 output_max=6  # conv1 x1\n"
            "avg_pool type=f32 batch=2 input=64x64 channels=8 kernel=64x64  # pooled x1\n"
            "fully_connected type=f32 batch=2 input_channels=8 output_channels=5 "
            "transposed_weights=true output_min=0  # head x1\n");
  EXPECT_TRUE(Has(list.Account(), "2  Erf: lanefuzz has no such operator (first: erf1)"));
  EXPECT_TRUE(
      Has(Refusal([&] { ReadOnnx(Saved(kSmallOnnx), {{"bacth", 2}}); }), "did you mean 'batch'"));
}

TEST_F(ModelTest, AQuantizedLayerIsOneLineBetweenItsConversions) {
  const std::string model = Model(
      Input("x", {"1", "4", "5", "5"}) + Constant("w", kInt8, {2, 4, 1, 1}) +
      Constant("half", kFloat, {}, Raw(0.5F)) + Constant("z", kUint8, {}, "\x03") +
      Constant("scales", kFloat, {2}, Raw(0.125F) + Raw(0.25F)) +
      Constant("zeros", kInt8, {2}, std::string(2, '\0')) +
      Apply("QuantizeLinear", {"x", "half", "z"}, "q") +
      Apply("DequantizeLinear", {"q", "half", "z"}, "dq") +
      Apply("DequantizeLinear", {"w", "scales", "zeros"}, "dw") + Apply("Conv", {"dq", "dw"}, "c") +
      Apply("Relu", {"c"}, "r") + Apply("QuantizeLinear", {"r", "half", "z"}, "q2") +
      Apply("DequantizeLinear", {"q2", "half", "z"}, "y"));
  const LayerList list = OnnxLayers(ReadOnnx(Saved(model), {}));
  ASSERT_EQ(list.entries().size(), 3) << list.CaseFile() << list.Account();
  EXPECT_TRUE(Has(list.entries()[0].layer.line, "output_type=qu8"));
  EXPECT_EQ(list.entries()[1].layer.line,
            "conv type=qc8 input=5x5 input_channels=4 output_channels=2 bias=false "
            "input_zero_point=-125 input_scale=0.5 "
            "weight_zero_point=0 weight_scale=0.25 output_zero_point=-125 output_scale=0.5 "
            "output_min=-125");
  EXPECT_TRUE(Has(list.entries()[2].layer.line, "input_type=qu8"));
}

TEST_F(ModelTest, ABadOnnxFileIsRefusedWithItsCause) {
  const auto refusal = [&](const std::string& bytes) {
    return Refusal([&] { ReadOnnx(Saved(bytes), {}); });
  };
  for (size_t size = 0; size < kSmallOnnx.size(); ++size)
    ASSERT_TRUE(Has(refusal(kSmallOnnx.substr(0, size)), "cut short")) << size;
  EXPECT_TRUE(Has(refusal("<html>not found</html>"), "not an ONNX or GGUF model"));
  EXPECT_TRUE(
      Has(refusal(Model(Constant("w", kFloat, {1LL << 40, 1LL << 40}))), "absurd size for 'w'"));
}

}  // namespace
}  // namespace lanefuzz::models
