#include "testers/case/bytes.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace lanefuzz {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMarker("\0lf2\xa7", kRecordBytes);
constexpr std::string_view kGrowthMarker("\0lfg\xa7\0", kRecordBytes + 1);  // then the growth
constexpr uint8_t kUnmarkedTagMask = 127;

// The low four bits of a code are its style, which picks a distribution; the high 24 pick from it.
constexpr uint32_t kDefaultStyle = 0, kSmallStyle = 1, kUsualStyle = 7, kLongStyle = 15;
constexpr uint32_t kEmptyCode = 0xff;  // the low byte that makes an extent 0, where it may be
uint32_t Style(uint32_t code) { return code & 15; }
uint32_t Pick(uint32_t code) { return code >> 8; }
uint32_t Code(uint32_t style, double pick) { return style | static_cast<uint32_t>(pick) << 8; }

int32_t SmallMax(const Field& f) { return std::min(f.usual, f.min + 1 + (f.usual - f.min) / 4); }

double DecodeInteger(const Field& f, uint32_t code) {
  const uint32_t style = Style(code);
  if (style < kUsualStyle)
    return f.min + static_cast<int32_t>(Pick(code) % (SmallMax(f) - f.min + 1));
  if (style < kLongStyle) return f.min + static_cast<int32_t>(Pick(code) % (f.usual - f.min + 1));
  // Bits 4 to 6 halve the range, so that every order of magnitude is about as likely.
  const int32_t span = std::max((f.fuzz_max - f.min + 1) >> (code >> 4 & 7), f.usual - f.min + 1);
  return f.min + static_cast<int32_t>(Pick(code) % span);
}

uint32_t EncodeInteger(const Field& f, double value) {
  const uint32_t style = f.Has(Field::kRare)    ? kLongStyle
                         : value <= SmallMax(f) ? kSmallStyle
                         : value <= f.usual     ? kUsualStyle
                                                : kLongStyle;
  return Code(style, std::clamp<double>(value, f.min, f.fuzz_max) - f.min);
}

// Bits 4 to 8 are the exponent, the rest the mantissa; the style may bring it near a power of two.
constexpr uint32_t kMantissaMask = (1 << 23) - 1;

double DecodeScale(uint32_t code) {
  const uint32_t style = Style(code);
  uint32_t mantissa = code >> 9;
  if (style % 4 == 1) mantissa = 0;
  if (style % 4 == 2) mantissa = (mantissa % 8 - 4) & kMantissaMask;
  return std::bit_cast<float>((127 + kLeastScaleExponent + (code >> 4 & 31)) << 23 | mantissa);
}

uint32_t EncodeScale(double value) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  const int exponent = std::clamp(static_cast<int>(bits >> 23) - 127 - kLeastScaleExponent, 0, 31);
  return kLongStyle | exponent << 4 | (bits & kMantissaMask) << 9;
}

// A clamp picked blindly tends to flatten the output, so most are automatic. The rest are 0, which
// libraries treat specially, or 64ths, either anywhere or on their own side of 0.
constexpr int32_t kClampOffset = 256 * 64;

double DecodeClamp(const Field& f, uint32_t code) {
  const uint32_t style = code & 63;
  const auto pick = static_cast<int32_t>(Pick(code));
  if (style == kLongStyle) return (pick % (2 * kClampOffset) - kClampOffset) / 64.0;
  if (style == kSmallStyle) return 0;
  if (style == kUsualStyle) return (f.Default() < 0 ? 8 - pick % 128 : pick % 128 - 8) / 64.0;
  return -f.Default();
}

uint32_t EncodeClamp(const Field& f, double value) {
  if (f.IsAutoClamp(value)) return kLongStyle + 16;
  return Code(kLongStyle, std::clamp<double>(value * 64 + kClampOffset, 0, 2 * kClampOffset - 1));
}

// Evenly over a real's floats where they have one sign, which makes each order of magnitude as
// likely, and otherwise evenly over its range. The two ends have a style each.
double DecodeReal(const Field& f, uint32_t code) {
  if (Style(code) == kSmallStyle) return f.least;
  if (Style(code) == kUsualStyle) return f.most;
  const double share = Pick(code) * 0x1p-24;
  if (f.least <= 0) return static_cast<float>(f.least + share * (double{f.most} - f.least));
  const auto least = std::bit_cast<uint32_t>(f.least), most = std::bit_cast<uint32_t>(f.most);
  return std::bit_cast<float>(least + static_cast<uint32_t>(share * (most - least)));
}

uint32_t EncodeReal(const Field& f, double value) {
  if (value <= f.least || value >= f.most) return value <= f.least ? kSmallStyle : kUsualStyle;
  uint32_t pick = 0;  // the last that gives no more than the value
  for (uint32_t bit = 1 << 23; bit != 0; bit >>= 1)
    pick |= DecodeReal(f, Code(kLongStyle, pick | bit)) <= value ? bit : 0;
  return Code(kLongStyle, pick);
}

uint32_t EncodeSlot(const Field& f, int slot, double value) {
  if (f.syntax == Field::kChoice) return static_cast<uint32_t>(value);
  if (value == f.Default(slot)) return kDefaultStyle;
  if (f.IsEmpty(value)) return kEmptyCode;
  if (f.syntax == Field::kScale) return EncodeScale(value);
  if (f.syntax == Field::kClamp) return EncodeClamp(f, value);
  if (f.syntax == Field::kReal) return EncodeReal(f, value);
  return EncodeInteger(f, value);
}

// The low ten bits of an element's code are its value: an 8-bit integer of either sign, or special.
constexpr int kIntegers = 384;
constexpr double kSpecials[] = {kNan,     kInf,  -kInf,  -0.0,     0.0,     FLT_MAX,
                                -FLT_MAX, 65504, -65504, 0x1p-149, 0x1p-24, 0x1p-126,
                                0x1p-14,  0.5,   -0.5,   1 << 20};

uint32_t EncodeElement(const Element& element) {
  const auto index = static_cast<uint32_t>(element.index) << 10;
  for (uint32_t i = 0; i < std::size(kSpecials); ++i) {
    if (Element{element.index, kSpecials[i]} == element) return index | (kIntegers + i);
  }
  const double value = std::isnan(element.value) ? 0 : std::clamp(element.value, -128.0, 255.0);
  return index | static_cast<uint32_t>(value + 128);
}

double DecodeChoice(const Field& field, uint32_t code, size_t codes, size_t choices) {
  return code % codes < choices ? code % codes : field.Default();
}

void Apply(const Operator& op, uint8_t tag, uint32_t code, bool is_marked, Case& c) {
  if ((!is_marked && tag > fields::kLastUnmarkedTag) || op.by_tag[tag] == nullptr) return;
  const Field& field = *op.by_tag[tag];
  const int slot = tag - field.tag;
  // What only creation can set applies to every set-up, wherever its record stands.
  for (Settings& setup :
       std::span(c.setups).last(field.Has(Field::kPerSetup) ? 1 : c.setups.size())) {
    if (field.syntax == Field::kElements) {
      field.ElementsOf(setup).push_back(DecodeElement(code));
    } else if (field.syntax == Field::kChoice && !is_marked) {
      field.Set(setup, 0, DecodeChoice(field, code, field.fuzz_max + 1, field.unmarked_choices));
    } else {
      field.Set(setup, slot, DecodeSlot(field, slot, code));
    }
  }
}

}  // namespace

double DecodeSlot(const Field& field, int slot, uint32_t code) {
  if (field.syntax == Field::kChoice) {
    const size_t choices = field.choices.size();
    return DecodeChoice(field, code, std::max<size_t>(field.fuzz_max + 1, choices), choices);
  }
  if (Style(code) == kDefaultStyle) return field.Default(slot);
  if (field.Has(Field::kRare) && Style(code) != kLongStyle) return field.Default(slot);
  if (field.syntax == Field::kSides && slot == kAutomaticSlot)
    return Style(code) < kUsualStyle ? 1 : 0;
  if (field.Has(Field::kMayBeEmpty) && (code & 0xff) == kEmptyCode) return field.Empty();
  if (field.syntax == Field::kScale) return DecodeScale(code);
  if (field.syntax == Field::kClamp) return DecodeClamp(field, code);
  if (field.syntax == Field::kReal) return DecodeReal(field, code);
  return DecodeInteger(field, code);
}

Element DecodeElement(uint32_t code) {
  const int value = static_cast<int>(code & 1023);
  return {code >> 10,
          value < kIntegers ? value - 128 : kSpecials[(value - kIntegers) % std::size(kSpecials)]};
}

Case Decode(const Operator& op, std::string_view bytes) {
  Case c{&op, {Settings{}}};
  bytes = bytes.substr(0, kMaxInputBytes);
  if (bytes.size() >= 2 * kRecordBytes && bytes.starts_with(kGrowthMarker)) {
    std::memcpy(&c.growth, &bytes[kGrowthMarker.size()], sizeof c.growth);
    bytes.remove_prefix(2 * kRecordBytes);
  }
  const bool is_marked = !op.predates_marker || bytes.starts_with(kMarker);
  for (; bytes.size() >= kRecordBytes; bytes.remove_prefix(kRecordBytes)) {
    const uint8_t tag = is_marked ? bytes[0] : bytes[0] & kUnmarkedTagMask;
    uint32_t code = 0;
    std::memcpy(&code, &bytes[1], sizeof code);
    if (tag != fields::kThenTag) {
      Apply(op, tag, code, is_marked, c);
    } else if (c.setups.size() < kMaxFuzzedSetups) {
      Settings& next = c.setups.emplace_back(Settings(c.setups.back()));
      for (const Field& field : op.fields) {
        if (field.syntax == Field::kElements && field.Has(Field::kPerSetup)) field.Reset(next);
      }
    }
  }
  return c;
}

std::string Encode(const Case& c) {
  std::string bytes;
  bool needs_marker = false;
  const auto record = [&](int tag, uint32_t code) {
    needs_marker |= tag > fields::kLastUnmarkedTag;
    bytes += static_cast<char>(tag);
    bytes.append(reinterpret_cast<const char*>(&code), sizeof code);
  };
  const size_t setups = std::min(c.setups.size(), kMaxFuzzedSetups);
  for (size_t i = 0; i < setups; ++i) {
    if (i > 0) record(fields::kThenTag, 0);
    for (const Field& field : c.op->fields) {
      if (i > 0 && !field.Has(Field::kPerSetup)) continue;
      for (int slot = 0; slot < field.Slots(); ++slot) {
        const double value = field.Get(c.setups[i], slot);
        const double before = i > 0 ? field.Get(c.setups[i - 1], slot) : field.Default(slot);
        if (value != before) record(field.tag + slot, EncodeSlot(field, slot, value));
        needs_marker |=
            field.syntax == Field::kChoice && value >= field.unmarked_choices && value != before;
      }
      if (field.syntax != Field::kElements) continue;
      // A few elements, so that they never crowd out the fields of later set-ups.
      const Elements& elements = field.ElementsOf(c.setups[i]);
      for (const Element& e : std::span(elements).first(std::min<size_t>(elements.size(), 4))) {
        record(field.tag, EncodeElement(e));
      }
    }
  }
  return needs_marker && c.op->predates_marker ? Marked(bytes) : bytes;
}

std::string Marked(std::string_view records) { return std::string(kMarker).append(records); }

std::string Enlarged(std::string_view input, uint32_t growth) {
  return std::string(kGrowthMarker)
      .append(reinterpret_cast<const char*>(&growth), sizeof growth)
      .append(input);
}

}  // namespace lanefuzz
