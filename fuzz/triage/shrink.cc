#include "fuzz/triage/shrink.h"

#include <algorithm>
#include <cmath>

#include "fuzz/triage/complexity.h"
#include "fuzz/triage/crop.h"
#include "fuzz/triage/trials.h"
#include "testers/case/edit.h"
#include "testers/case/layout.h"
#include "testers/case/validity.h"
#include "testers/check/problem.h"

namespace lanefuzz {
namespace {

constexpr double kMostElementsSpelled = 24;

// Simpler reals, simplest first.
std::vector<double> SimplerReals(double value) {
  std::vector<double> values = {0, 1};
  if (!std::isfinite(value) || value == 0) return values;
  for (const int bits : {0, 1, 3, 7, 15}) {
    const double unit = std::ldexp(1, std::ilogb(value) - bits);
    values.push_back(std::round(value / unit) * unit);
  }
  values.push_back(std::abs(value) < 1 ? value * 2 : value / 2);
  return values;
}

// Smaller whole numbers, smallest first: by halving the distance, or every one that is near.
std::vector<double> SmallerIntegers(int64_t value, int64_t least, bool every) {
  std::vector<double> values;
  for (int64_t v = least; v < std::min(value, least + (every ? 66 : 1)); ++v) values.push_back(v);
  for (const int64_t tile : {16, 64}) values.push_back(value % tile);
  for (int64_t step = (value - least) / 2; step != 0; step /= 2) values.push_back(value - step);
  if (every) values.insert(values.end(), {value - 64.0, value - 16.0, value - 8.0});
  std::erase_if(values, [&](double v) { return value > least && (v < least || v >= value); });
  return values;
}

// What an automatic clamp stands for. It moves with the shape, and so holds the shape in place.
double ChosenClamp(const Case& c, const Kernel& kernel, const Field& field) {
  Problem problem;
  problem.Prepare(c, kernel.weight_range);
  const lf_params& params = problem.stage(0).operands.params;
  return field.tag == fields::kOutputMin.tag ? params.output_min : params.output_max;
}

class Shrinker {
 public:
  Shrinker(Judge& judge, const Failure& failure, std::span<const Scope> others)
      : trials_(judge, failure, others), best_(failure) {}

  Failure Run() {
    Crop();  // first, since every other step is slow while the data is long
    do {
      while (Pass(false) || Pass(true) || Crop() || StepPairs()) {
      }
    } while (trials_.AdaptToData(best_.c));
    return best_;
  }

  // The case may come to fail under another seed, which can undo what made it simpler.
  bool Keep(Case c, bool only_if_simpler = true) {
    Failure trial = trials_.Run(std::move(c));
    if (trial.verdict.kind != best_.verdict.kind) return false;
    if (only_if_simpler && Complexity(trial.c) >= Complexity(best_.c)) return false;
    best_ = std::move(trial);
    return true;
  }

  // `whole` keeps every element in the list, and only simplifies values.
  bool SimplifyElements(size_t setup, const Field& field, bool whole) {
    const auto edit = [&](auto change) {
      return Try([&](Case& c) {
        change(field.ElementsOf(c.setups[setup]));
        if (field.Has(Field::kPerSetup)) return;
        for (Settings& other : c.setups) field.Copy(c.setups[setup], other);
      });
    };
    const auto count = [&] { return field.ElementsOf(best_.c.setups[setup]).size(); };
    if (count() > 4 * kMostElementsSpelled) return false;
    bool progress = false;
    for (size_t i = count(); i-- > 0;) {
      if (i >= count()) continue;
      const std::vector<double> values =
          SimplerReals(field.ElementsOf(best_.c.setups[setup])[i].value);
      progress |= (!whole && edit([&](Elements& e) { e.erase(e.begin() + i); })) ||
                  std::any_of(values.begin(), values.end(),
                              [&](double v) { return edit([&](Elements& e) { e[i].value = v; }); });
    }
    return progress;
  }

  const Failure& best() const { return best_; }

 private:
  bool Try(const std::function<void(Case&)>& change) {
    Case c = Edited(best_.c, [&](Case& edited) {
      change(edited);
      trials_.kernel().domain.Project(edited);
    });
    return Complexity(c) < Complexity(best_.c) && Keep(std::move(c));
  }

  bool Crop() {
    return CropData(best_.c, trials_.kernel().domain, [&](Case c) {
      return Complexity(c) < Complexity(best_.c) && Keep(std::move(c));
    });
  }

  bool Pass(bool thorough) {
    bool progress = false;
    for (size_t i = best_.c.setups.size(); i-- > 0 && best_.c.setups.size() > 1;) {
      Case c = best_.c;
      c.setups.erase(c.setups.begin() + i);
      progress |= Keep(std::move(c));
    }
    for (const Field& field : best_.c.op->fields) {
      if (field.tag == fields::kType.tag) continue;
      progress |= Try([&](Case& c) {
        for (Settings& setup : c.setups) field.Reset(setup);
      });
      for (size_t i = 0; i < (field.Has(Field::kPerSetup) ? best_.c.setups.size() : 1); ++i) {
        progress |= SimplifyField(i, field, thorough);
      }
    }
    return progress;
  }

  bool SimplifyField(size_t setup, const Field& field, bool thorough) {
    if (field.IsDefault(best_.c.setups[setup])) return false;
    bool progress =
        setup > 0 && Try([&](Case& c) { field.Copy(c.setups[setup - 1], c.setups[setup]); });
    if (field.syntax == Field::kElements) {
      const Shape shape = SpelledShape(best_.c, setup, field);
      const bool whole = shape.Elements() > 1 &&
                         std::ssize(field.ElementsOf(best_.c.setups[setup])) == shape.Elements();
      return (thorough && SimplifyElements(setup, field, whole)) || progress;
    }
    if (field.syntax == Field::kSides)
      progress |= Try([&](Case& c) { MakeSidesExplicit(c, setup, field); });
    for (int slot = 0; slot < field.Slots(); ++slot) {
      const double value = field.Get(best_.c.setups[setup], slot);
      if (value == field.Default(slot)) continue;
      std::vector<double> values = field.IsReal()
                                       ? SimplerReals(value)
                                       : SmallerIntegers(value, std::max(field.min, 0), thorough);
      if (field.IsAutoClamp(value)) values.push_back(ChosenClamp(best_.c, trials_.kernel(), field));
      values.insert(values.begin(), field.Default(slot));
      progress |= std::any_of(values.begin(), values.end(),
                              [&](double v) { return TrySlot(setup, field, slot, value, v); });
    }
    return progress;
  }

  // In this set-up and all that share the value, or else in this one alone.
  bool TrySlot(size_t setup, const Field& field, int slot, double from, double to) {
    const bool shared = Try([&](Case& c) {
      for (size_t i = 0; i < c.setups.size(); ++i) {
        if (field.Get(best_.c.setups[i], slot) == from) SetSlot(c, i, field, slot, to);
      }
    });
    return shared || (field.Has(Field::kPerSetup) && best_.c.setups.size() > 1 &&
                      Try([&](Case& c) { SetSlot(c, setup, field, slot, to); }));
  }

  // Sizes often hold each other in place, as a pad does a dilation; then both must step down.
  bool StepPairs() {
    std::vector<const Term*> sizes;
    for (const Term& term : best_.c.op->terms) {
      if (!term.is_slot || !(term.field->Has(Field::kWork) || term.field->syntax == Field::kSize))
        continue;
      if (term.field->Get(best_.c.setups.back(), term.slot) > term.field->Default(term.slot))
        sizes.push_back(&term);
    }
    const auto step = [](Case& c, const Term& term, int divisor) {
      const double least = term.field->Default(term.slot);
      for (Settings& s : c.setups) {
        const double excess = term.field->Get(s, term.slot) - least;
        if (excess > 0)
          term.field->Set(s, term.slot,
                          least + (divisor > 1 ? std::floor(excess / divisor) : excess - 1));
      }
    };
    for (const int divisor : {INT32_MAX, 2, 1}) {
      for (size_t a = 0; a < sizes.size(); ++a) {
        for (size_t b = 0; b < a; ++b) {
          if (Try([&](Case& c) { step(c, *sizes[a], divisor), step(c, *sizes[b], divisor); }))
            return true;
        }
      }
    }
    return false;
  }

  Trials trials_;
  Failure best_;
};

// The same tensors, with nothing left to the data mode or the seed.
Case Spelled(const Case& c, const Kernel& kernel) {
  Problem problem;
  problem.Prepare(c, kernel.weight_range);
  Case spelled = c;
  for (size_t i = 0; i < c.setups.size(); ++i) {
    Settings& s = spelled.setups[i];
    for (const Field& field : c.op->fields) {
      const Quantization& quantization = problem.quantization(field.operand);
      if (field.aspect == Field::kStep && problem.format(field.operand).is_quantized())
        field.Set(s, 0, quantization.scale);
      if (field.aspect != Field::kData) continue;
      Elements& elements = field.ElementsOf(s);
      elements.clear();
      for (const double value : problem.tensor(i, field.operand).values) {
        const int zero_point = quantization.zero_point;
        elements.push_back({std::ssize(elements), std::isnan(value) ? kNan
                                                  : zero_point != 0 ? value + zero_point
                                                                    : value});
      }
    }
    fields::kData.Reset(s);
    fields::kSeed.Reset(s);
  }
  return spelled;
}

}  // namespace

Failure Shrink(Judge& judge, const Failure& failure, std::span<const Scope> others) {
  return Shrinker(judge, failure, others).Run();
}

Failure SpellOut(Judge& judge, const Failure& failure) {
  const Settings& first = failure.c.setups[0];
  const bool depends_on_data = !fields::kData.IsDefault(first) || !fields::kSeed.IsDefault(first);
  if (!depends_on_data || Measure(failure.c).elements > kMostElementsSpelled) return failure;
  Shrinker shrinker(judge, failure, {});
  if (!shrinker.Keep(Spelled(failure.c, *judge.FindKernel(failure.kernel)), false)) return failure;
  for (size_t i = 0; i < failure.c.setups.size(); ++i) {
    for (const Field& field : failure.c.op->fields) {
      if (field.syntax == Field::kElements) shrinker.SimplifyElements(i, field, true);
    }
  }
  return shrinker.best();
}

}  // namespace lanefuzz
