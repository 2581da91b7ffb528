// A domain is judged by experiment: the same drawn cases are fitted with and without it. What is
// common without it and never occurs with it, it rules out. What is rare either way is a gap.

#include "fuzz/campaign/ruled_out.h"

#include <algorithm>
#include <map>

#include "fuzz/target/features.h"
#include "testers/case/edit.h"

namespace lanefuzz {
namespace {

constexpr int kDraws = 1500, kCommon = 5;

// Fitted cases, and how many of their set-ups have each named feature.
class Census {
 public:
  // With no kernel, any valid case of any type.
  Census(const Operator& op, const Kernel* kernel) {
    const FeatureTable table(op);
    std::vector<int> counts(table.names().size());
    Random random(1);
    for (int i = 0; i < kDraws; ++i) {
      const Case drawn = RandomCase(op, random);
      cases_.push_back(kernel != nullptr ? kernel->Fit(drawn) : Fit(drawn, {}));
    }
    for (const Case& c : cases_) {
      for (size_t i = 0; i < c.setups.size(); ++i) {
        const uint64_t bits = table.Of(facts_.emplace_back(c, i));
        for (size_t f = 0; f < counts.size(); ++f) counts[f] += static_cast<int>(bits >> f & 1);
      }
    }
    for (size_t f = 0; f < counts.size(); ++f) features_[table.names()[f]] = counts[f];
  }
  Census(const Census&) = delete;
  Census& operator=(const Census&) = delete;

  int Count(const std::string& feature) const { return features_.at(feature); }

  int Count(const Tile& tile, int residue) const {
    return std::count_if(facts_.begin(), facts_.end(), [&](const Facts& facts) {
      return static_cast<int64_t>(facts[*tile.term]) % tile.size == residue;
    });
  }

  bool HasClamp() const {
    return std::any_of(facts_.begin(), facts_.end(), [](const Facts& facts) {
      return facts.setup[fields::kOutputMin] != -kInf || facts.setup[fields::kOutputMax] != kInf;
    });
  }

 private:
  std::vector<Case> cases_;
  std::vector<Facts> facts_;  // they refer to the cases
  std::map<std::string, int> features_;
};

// These are seen in an output, and so not in a census.
bool CannotObserve(uint32_t observation, const Kernel& kernel, const Census& own) {
  const Format& output =
      kernel.op->output().FormatIn(kernel.Fit({kernel.op, {Settings{}}}).setups[0]);
  const lf_requantization scheme = kernel.declared.contract.requantization;
  const bool is_bit_exact = output.is_quantized() &&
                            (scheme == LF_REQUANTIZE_F32_EXACT || scheme == LF_REQUANTIZE_GEMMLOWP);
  switch (observation) {
    case kClampBindsOnPart:
      return !output.is_quantized() && !own.HasClamp();
    case kExactTie:
      return kernel.op->takes_maximum;
    case kErrorNearBound:
      return kernel.op->takes_maximum || is_bit_exact;
    case kNonFiniteOutput:
    case kNonFiniteInTail:
      return !output.is_float();
    default:
      return false;
  }
}

void Mark(const Kernel& kernel, const Census& any, const Census& own, KernelReport& row) {
  const auto vanishes = [&](const auto&... what) {
    return own.Count(what...) == 0 && any.Count(what...) >= kCommon;
  };
  for (size_t f = 0; f < row.features.size(); ++f) {
    FeatureReport& feature = row.features[f];
    feature.ruled_out = !feature.exercised &&
                        (f < std::size(kObservationNames) ? CannotObserve(1U << f, kernel, own)
                                                          : vanishes(feature.name));
  }
  for (size_t t = 0; t < row.tiles.size(); ++t) {
    TileReport& tile = row.tiles[t];
    tile.ruled_out.clear();
    for (int residue = 0; residue < tile.size; ++residue) {
      if (!tile.residues.contains(residue) && vanishes(kernel.tiles[t], residue))
        tile.ruled_out.insert(residue);
    }
  }
}

}  // namespace

void MarkRuledOut(const std::vector<const Kernel*>& kernels, Report& report) {
  std::map<std::string_view, KernelReport*> rows;
  for (KernelReport& row : report.kernels) rows[row.name] = &row;
  std::map<const Operator*, std::vector<const Kernel*>> waiting;
  for (const Kernel* kernel : kernels) {
    const auto row = rows.find(kernel->name());
    if (row != rows.end() && row->second->cases > 0) waiting[kernel->op].push_back(kernel);
  }
  for (auto& [op, rest] : waiting) {
    const Census any(*op, nullptr);
    while (!rest.empty()) {
      const Kernel& first = *rest.front();
      const Census own(*op, &first);
      const auto shares = [&](const Kernel* kernel) { return kernel->domain == first.domain; };
      for (const Kernel* kernel : rest) {
        if (shares(kernel)) Mark(*kernel, any, own, *rows.at(kernel->name()));
      }
      std::erase_if(rest, shares);
    }
  }
}

}  // namespace lanefuzz
