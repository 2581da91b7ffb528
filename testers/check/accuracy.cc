#include "testers/check/accuracy.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <tuple>

#include "testers/case/validity.h"
#include "testers/check/checker.h"
#include "testers/check/compare.h"

namespace lanefuzz {
namespace {

using reference::Allowed;

// Enough to pay for a run's guard pages, and few enough to stay in cache.
constexpr int32_t kInputsToARun = 1 << 13;

bool IsWorse(const InputError& a, const InputError& b) {
  return std::tie(a.is_wrong, a.ulps) > std::tie(b.is_wrong, b.ulps);
}

const Format& InputFormat(const Case& c) { return c.op->operands[0].FormatIn(c.setups[0]); }

uint64_t CountPatterns(const Format& format) { return uint64_t{1} << 8 * format.bytes; }

// The first position whose value `is_past` some point.
uint64_t FindPosition(const Case& c, auto is_past) {
  const Format& format = InputFormat(c);
  uint64_t position = 0;
  for (uint64_t stride = CountPatterns(format); stride > 0; stride /= 2) {
    if (position + stride > CountPatterns(format)) continue;
    const double value = ValuesOf(c, {position + stride - 1, 1})[0];
    if (std::isnan(value) ? std::signbit(value) : !is_past(value)) position += stride;
  }
  return position;
}

bool IsValid(const Case& c) {
  Case repaired = c;
  Repair(repaired);
  return repaired == c;
}

// The outermost axis grows as far as the kernel's domain lets it, so rows keep their tails.
Case Lengthened(const Kernel& kernel, const Case& c) {
  const Field& shape = *c.op->FindField("shape");
  const int64_t elements = c.op->geometry(c.setups[0]).shapes[0].Elements();
  for (int64_t factor = kInputsToARun / elements; factor > 1; factor /= 2) {
    Case longer = c;
    shape.Set(longer.setups[0], 0, shape.Get(c.setups[0]) * static_cast<double>(factor));
    if (IsValid(longer) && Measure(longer).bytes <= kSizeLimit.memory &&
        kernel.Exclusion(longer).empty())
      return longer;
  }
  return c;
}

// An infinity counts as the number after the largest, and so does whatever lies beyond that.
double UlpsBetween(double output, double exact, const Format& format) {
  if (std::isnan(output) || std::isnan(exact)) return HUGE_VAL;
  if (!format.is_float()) return std::abs(output - exact);
  const reference::Precision& p = *format.precision;
  const auto binade = [](double x) {
    return std::bit_cast<double>(std::bit_cast<uint64_t>(x) & uint64_t{0x7ff} << 52);
  };
  const double beyond = 2 * binade(p.max);
  const double ulp =
      binade(std::clamp(std::abs(exact), p.min_normal, p.max)) * 2 / p.exact_integers;
  return std::abs(std::clamp(output, -beyond, beyond) - std::clamp(exact, -beyond, beyond)) / ulp;
}

void AddRun(const Problem::Stage& stage, std::span<const double> inputs,
            std::span<const double> outputs, Accuracy& accuracy) {
  const lf_params& params = stage.operands.params;
  accuracy.inputs += inputs.size();
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Allowed& allowed = stage.expectation.allowed[i];
    const bool is_wrong = !IsAllowed(outputs[i], allowed, params);
    const bool is_unchecked = !is_wrong && (allowed.flags & Allowed::kUnchecked) != 0;
    accuracy.wrong += is_wrong ? 1 : 0;
    accuracy.unchecked += is_unchecked ? 1 : 0;
    if (is_unchecked || (!is_wrong && std::isnan(allowed.exact))) continue;
    // The finer value knows nothing of the contract's ties, or of the output's quantization.
    const double finer = stage.exact.value[i] * stage.exact.unit;
    const double exact =
        std::clamp<double>(static_cast<float>(finer) == allowed.exact ? finer : allowed.exact,
                           params.output_min, params.output_max);
    const double ulps = UlpsBetween(outputs[i], exact, *stage.operands.output().format);
    if (ulps > 0 || is_wrong) accuracy.Add({inputs[i], outputs[i], exact, ulps, is_wrong ? 1U : 0});
  }
}

}  // namespace

void Accuracy::Add(const InputError& error) {
  if (worst.size() == kMostListed && !IsWorse(error, worst.back())) return;
  const auto rival = std::ranges::find_if(worst, [&](const InputError& other) {
    return (std::bit_cast<uint64_t>(other.input) ^ std::bit_cast<uint64_t>(error.input)) >> 52 == 0;
  });
  if (rival != worst.end()) {
    if (!IsWorse(error, *rival)) return;
    worst.erase(rival);
  }
  worst.insert(std::ranges::upper_bound(worst, error, IsWorse), error);
  if (worst.size() > kMostListed) worst.pop_back();
}

void Accuracy::Add(const Accuracy& other) {
  inputs += other.inputs;
  wrong += other.wrong;
  unchecked += other.unchecked;
  for (const InputError& error : other.worst) Add(error);
}

Case Sweepable(Case c) {
  const Operator& op = *c.op;
  if ((op.name != "unary" && op.name != "convert") || !op.declaration.empty())
    throw BadInput("accuracy takes a case of unary or convert, not of {}", op.name);
  if (c.setups.size() > 1) throw BadInput("accuracy takes one set-up: leave out `then`");
  Settings& s = c.setups[0];
  const auto shapes = op.geometry(s).shapes;
  for (const Operand* operand : {op.operands.data(), &op.output()}) {
    const Format& format = operand->FormatIn(s);
    if (format.block > 1 || shapes[op.first_output + 1].rank > 0)
      throw BadInput("accuracy takes formats whose elements stand alone, and share no scale");
  }
  if (shapes[0] != shapes[op.first_output] || shapes[0].Elements() == 0)
    throw BadInput("accuracy needs an input that has the output's shape, and is not empty");

  Problem problem;
  problem.Prepare(c);
  const reference::Operands& chosen = problem.stage(0).operands;
  if (chosen.output().format->is_quantized())
    op.output().fields[Field::kStep]->Set(s, 0, chosen.output().scale);
  if (s[fields::kOutputMin] == kAutoMin) s.Set(fields::kOutputMin, chosen.params.output_min);
  if (s[fields::kOutputMax] == kAutoMax) s.Set(fields::kOutputMax, chosen.params.output_max);
  op.operands[0].fields[Field::kData]->Reset(s);
  return c;
}

InputSpan InputsBetween(const Case& c, double min, double max, uint64_t step) {
  const Format& format = InputFormat(c);
  const bool is_all = min == -HUGE_VAL && max == HUGE_VAL;
  const uint64_t first = is_all ? 0 : FindPosition(c, [=](double x) { return x >= min; });
  const uint64_t end =
      is_all ? CountPatterns(format) : FindPosition(c, [=](double x) { return !(x <= max); });
  if (first >= end) throw BadInput("no {} lies from {} to {}", format.name, min, max);
  return {first, (end - first - 1) / step + 1, step};
}

std::vector<double> ValuesOf(const Case& c, const InputSpan& inputs) {
  const Format& format = InputFormat(c);
  const uint64_t sign = format.lowest < 0 ? CountPatterns(format) / 2 : 0;
  std::vector<std::byte> packed(inputs.count * format.bytes + sizeof(uint64_t));
  for (uint64_t i = 0, position = inputs.first; i < inputs.count; ++i, position += inputs.step) {
    const uint64_t bits = format.is_float() && position < sign ? ~position : position ^ sign;
    std::memcpy(&packed[i * format.bytes], &bits, sizeof bits);
  }
  std::vector<double> values(inputs.count);
  format.unpack(packed.data(), values);
  return values;
}

Verdict MeasureAccuracy(Checker& checker, const Kernel& kernel, const Case& c, InputSpan inputs,
                        Accuracy& accuracy) {
  Case run = Lengthened(kernel, c);
  Elements& spelled = c.op->operands[0].fields[Field::kData]->ElementsOf(run.setups[0]);
  spelled.resize(c.op->geometry(run.setups[0]).shapes[0].Elements());
  while (inputs.count > 0) {
    const uint64_t count = std::min<uint64_t>(inputs.count, spelled.size());
    const std::vector<double> values = ValuesOf(c, {inputs.first, count, inputs.step});
    for (size_t i = 0; i < spelled.size(); ++i)
      spelled[i] = {static_cast<int64_t>(i), values[std::min<size_t>(i, count - 1)]};
    Verdict verdict = checker.Check(kernel, run, Placement::kEnd);
    if (verdict.kind != Kind::kPass && verdict.wrong.empty()) return verdict;
    AddRun(checker.problem().stage(0), values, checker.output(c.op->first_output), accuracy);
    inputs.first += count * inputs.step;
    inputs.count -= count;
  }
  return {};
}

}  // namespace lanefuzz
