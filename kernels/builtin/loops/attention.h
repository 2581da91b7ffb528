// attention with an online softmax. A tile of keys and values is widened to f32 once, for a tile of
// queries. Each query keeps its highest score so far, and rescales its sums when that rises. A lone
// query takes a long cache in parts, as threads would, and merges their sums.
#ifndef LANEFUZZ_KERNELS_BUILTIN_LOOPS_ATTENTION_H_
#define LANEFUZZ_KERNELS_BUILTIN_LOOPS_ATTENTION_H_

#include "kernels/builtin/loops/scores.h"
#include "kernels/builtin/routine.h"

namespace lanefuzz::builtin {
namespace {

template <typename Isa>
class AttentionLoop {
  using Floats = typename Isa::Floats;

  static constexpr size_t kLanes = Floats::kLanes;
  static constexpr size_t kQueryTile = 16, kKeyTile = 32, kPartKeys = 256;

  // One query's softmax so far. The sums are in units of exp(highest).
  struct Running {
    float highest, total;
    float* sums;
  };
  struct Tile {
    size_t batch, head, query, queries;
  };

 public:
  static size_t ScratchBytes(const lf_call& call) {
    const size_t sizes = lf_operand(&call, "key")->shape[3] + call.output->shape[3];
    return (kQueryTile + kKeyTile) * sizes * sizeof(float);
  }

  template <typename Element>
  static void Run(const lf_call& call) {
    const AttentionLoop loop(call);
    const size_t* shape = call.output->shape;
    for (size_t i = 0; i < shape[0] * shape[2]; ++i) {
      for (size_t query = 0; query < shape[1]; query += kQueryTile) {
        const Tile tile = {i / shape[2], i % shape[2], query, Min(kQueryTile, shape[1] - query)};
        Running rows[kQueryTile];
        loop.Attend(tile, rows);
        for (size_t r = 0; r < tile.queries; ++r) {
          StoreShares<Isa>(rows[r].sums, shape[3], rows[r].total,
                           At<Element>(Head(*call.output, tile.batch, query + r, tile.head), 0));
        }
      }
    }
  }

 private:
  explicit AttentionLoop(const lf_call& call)
      : query_(*lf_operand(&call, "query")),
        key_(*lf_operand(&call, "key")),
        value_(*lf_operand(&call, "value")),
        biases_(call, query_.shape[2]),
        key_size_(key_.shape[3]),
        value_size_(value_.shape[3]),
        is_causal_(std::strcmp(lf_find_field(call.params, "mask")->choice, "causal") == 0),
        scale_(static_cast<float>(lf_value(&call, "scale"))),
        cap_(static_cast<float>(lf_value(&call, "softcap"))),
        queries_(static_cast<float*>(call.scratch)),
        keys_(queries_ + kQueryTile * key_size_),
        values_(keys_ + kKeyTile * key_size_),
        sums_(values_ + kKeyTile * value_size_) {
    if (scale_ == 0) scale_ = 1 / __builtin_sqrtf(static_cast<float>(key_size_));
  }

  static void* Head(const lf_tensor& t, size_t batch, size_t token, size_t head) {
    return At(t.data, batch * t.stride[0] + token * t.stride[1] + head * t.stride[2]);
  }

  static void WidenTokens(const lf_tensor& t, size_t batch, size_t head, size_t first, size_t count,
                          float* to) {
    const Widen widen = WidenerOf<Isa>(t);
    for (size_t i = 0; i < count; ++i) {
      widen(Head(t, batch, first + i, head), t.shape[3], to + i * t.shape[3]);
    }
  }

  Running Start(size_t slot) const {
    float* sums = sums_ + slot * value_size_;
    std::memset(sums, 0, value_size_ * sizeof(float));
    return {-kInfinity, 0, sums};
  }

  void Attend(const Tile& tile, Running* rows) const {
    WidenTokens(query_, tile.batch, tile.head, tile.query, tile.queries, queries_);
    for (size_t r = 0; r < tile.queries; ++r) rows[r] = Start(r);
    // No query of the tile sees a key past that of its last.
    const size_t later_queries = query_.shape[1] - tile.query - tile.queries;
    const size_t end = key_.shape[1] - (is_causal_ ? later_queries : 0);
    if (query_.shape[1] == 1 && end >= 2 * kPartKeys) {
      for (size_t first = 0; first < end; first += kPartKeys) {
        Running part = Start(1);
        AddKeys(tile, first, Min(first + kPartKeys, end), &part);
        Merge(part, rows[0]);
      }
    } else {
      AddKeys(tile, 0, end, rows);
    }
    for (size_t r = 0; r < tile.queries; ++r) {
      float sink = biases_.Sink(tile.head);
      Weigh(&sink, 1, rows[r]);
    }
  }

  void AddKeys(const Tile& tile, size_t begin, size_t end, Running* rows) const {
    const size_t kv_head = tile.head / (query_.shape[2] / key_.shape[2]);
    const float slope = biases_.Slope(tile.head);
    for (size_t first = begin; first < end; first += kKeyTile) {
      const size_t count = Min(kKeyTile, end - first);
      WidenTokens(key_, tile.batch, kv_head, first, count, keys_);
      WidenTokens(value_, tile.batch, kv_head, first, count, values_);
      for (size_t r = 0; r < tile.queries; ++r) {
        float mask[kKeyTile], scores[kKeyTile];
        biases_.Load(tile.batch, tile.head, tile.query + r, first, count, mask);
        for (size_t j = 0; j < count; ++j) {
          scores[j] = mask[j] == -kInfinity ? mask[j] : Score(r, j) + slope * mask[j];
        }
        Weigh(scores, count, rows[r]);
        for (size_t j = 0; j < count; ++j) {
          if (mask[j] != -kInfinity) Blend(rows[r].sums, 1, values_ + j * value_size_, scores[j]);
        }
      }
    }
  }

  float Score(size_t query, size_t key) const {
    const float *q = queries_ + query * key_size_, *k = keys_ + key * key_size_;
    const float dot = Reduce<Isa, Floats::Add>(key_size_, 0, [&](size_t i, size_t n) LF_LAMBDA {
      return Floats::Scale(Floats::Load(q + i, n), Floats::Load(k + i, n));
    });
    return cap_ == 0 ? dot * scale_ : cap_ * __builtin_tanhf(dot * scale_ / cap_);
  }

  // Brings the row up to the highest of the scores, and turns them into weights.
  void Weigh(float* scores, size_t count, Running& row) const {
    const float highest = Highest<Isa>(scores, count, row.highest);
    if (highest > row.highest) {
      float correction = row.highest;
      Exponentiate<Isa>(&correction, 1, highest);
      Blend(row.sums, correction, nullptr, 0);
      row.total *= correction;
      row.highest = highest;
    }
    row.total += Exponentiate<Isa>(scores, count, BaseOf(highest));
  }

  void Merge(const Running& part, Running& row) const {
    float weights[] = {row.highest, part.highest};
    row.highest = Highest<Isa>(weights, 2, -kInfinity);
    Exponentiate<Isa>(weights, 2, BaseOf(row.highest));
    Blend(row.sums, weights[0], part.sums, weights[1]);
    row.total = row.total * weights[0] + part.total * weights[1];
  }

  // sums = sums * kept + values * weight, where null stands for no values.
  LF_INLINE void Blend(float* sums, float kept, const float* values, float weight) const {
    ForEachVector<kLanes>(value_size_, [&](size_t i, size_t n) LF_LAMBDA {
      auto v = Floats::Scale(Floats::Load(sums + i, n), Floats::Splat(kept));
      if (values != nullptr)
        v = Floats::MulAdd(Floats::Load(values + i, n), Floats::Splat(weight), v);
      Floats::Store(sums + i, v, n);
    });
  }

  const lf_tensor &query_, &key_, &value_;
  Biases<Isa> biases_;
  size_t key_size_, value_size_;
  bool is_causal_;
  float scale_, cap_;
  float *queries_, *keys_, *values_, *sums_;
};

// The domain of a kernel whose keys and values have this format.
#define LF_CACHE_OF(format)                          \
  "key_type == " format " and value_type == " format \
  " and mask_type <= f16 and "                       \
  "value_size >= 0 and softcap >= 0 and max_bias >= 0 and sinks <= true and empty <= 1"

template <typename Isa, typename Element>
consteval Routine Attention(const char* name, lf_type type, const char* domain) {
  return {name,
          "attention",
          type,
          {.domain = domain,
           .tiles = "queries=16 keys=32",
           .nan = LF_NAN_PROPAGATE,
           .masked_row = LF_MASKED_ROW_ZERO,
           .skips_masked = true},
          AttentionLoop<Isa>::ScratchBytes,
          AttentionLoop<Isa>::template Run<Element>};
}

}  // namespace
}  // namespace lanefuzz::builtin

#endif  // LANEFUZZ_KERNELS_BUILTIN_LOOPS_ATTENTION_H_
