#include "testers/case/bytes.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "testers/case/fields.h"

namespace lanefuzz {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr uint8_t kTagMask = 127;

// The low four bits of a code are its style, which picks a distribution; the high 24 pick from it.
constexpr uint32_t kDefaultStyle = 0, kSmallStyle = 1, kUsualStyle = 7, kLongStyle = 15;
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
constexpr int kLeastExponent = -24;
constexpr uint32_t kMantissaMask = (1 << 23) - 1;

double DecodeScale(uint32_t code) {
  const uint32_t style = Style(code);
  uint32_t mantissa = code >> 9;
  if (style % 4 == 1) mantissa = 0;
  if (style % 4 == 2) mantissa = (mantissa % 8 - 4) & kMantissaMask;
  return std::bit_cast<float>((127 + kLeastExponent + (code >> 4 & 31)) << 23 | mantissa);
}

uint32_t EncodeScale(double value) {
  const auto bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  const int exponent = std::clamp(static_cast<int>(bits >> 23) - 127 - kLeastExponent, 0, 31);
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

uint32_t EncodeSlot(const Field& f, int slot, double value) {
  if (f.syntax == Field::kChoice) return static_cast<uint32_t>(value);
  if (value == f.Default(slot)) return kDefaultStyle;
  if (f.syntax == Field::kScale) return EncodeScale(value);
  if (f.syntax == Field::kClamp) return EncodeClamp(f, value);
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

void Apply(const Operator& op, uint8_t tag, uint32_t code, Case& c) {
  for (const Field& field : op.fields) {
    const int slot = tag - field.tag;
    if (slot < 0 || slot >= std::max(field.Slots(), 1)) continue;
    // What only creation can set applies to every set-up, wherever its record stands.
    for (Setup& setup :
         std::span(c.setups).last(field.Has(Field::kPerSetup) ? 1 : c.setups.size())) {
      if (field.syntax == Field::kElements) {
        field.ElementsOf(setup).push_back(DecodeElement(code));
      } else {
        field.Set(setup, slot, DecodeSlot(field, slot, code));
      }
    }
    return;
  }
}

}  // namespace

double DecodeSlot(const Field& field, int slot, uint32_t code) {
  if (field.syntax == Field::kChoice) {
    const uint32_t choice = code % (field.fuzz_max + 1);
    return choice < field.choices.size() ? choice : field.Default();
  }
  if (Style(code) == kDefaultStyle) return field.Default(slot);
  if (field.Has(Field::kRare) && Style(code) != kLongStyle) return field.Default(slot);
  if (field.syntax == Field::kSides && slot == kAutomaticSlot)
    return Style(code) < kUsualStyle ? 1 : 0;
  if (field.syntax == Field::kScale) return DecodeScale(code);
  if (field.syntax == Field::kClamp) return DecodeClamp(field, code);
  return DecodeInteger(field, code);
}

Element DecodeElement(uint32_t code) {
  const int value = static_cast<int>(code & 1023);
  return {code >> 10,
          value < kIntegers ? value - 128 : kSpecials[(value - kIntegers) % std::size(kSpecials)]};
}

Case Decode(const Operator& op, std::string_view bytes) {
  Case c{&op, {Setup{}}};
  bytes = bytes.substr(0, kMaxInputBytes);
  for (; bytes.size() >= kRecordBytes; bytes.remove_prefix(kRecordBytes)) {
    const uint8_t tag = bytes[0] & kTagMask;
    uint32_t code = 0;
    std::memcpy(&code, &bytes[1], sizeof code);
    if (tag != fields::kThenTag) {
      Apply(op, tag, code, c);
    } else if (c.setups.size() < kMaxFuzzedSetups) {
      Setup& next = c.setups.emplace_back(Setup(c.setups.back()));
      next.input_data.clear();
      next.input2_data.clear();
    }
  }
  return c;
}

std::string Encode(const Case& c) {
  std::string bytes;
  const auto record = [&](int tag, uint32_t code) {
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
      }
      if (field.syntax != Field::kElements) continue;
      // A few elements, so that they never crowd out the fields of later set-ups.
      const Elements& elements = field.ElementsOf(c.setups[i]);
      for (const Element& e : std::span(elements).first(std::min<size_t>(elements.size(), 4))) {
        record(field.tag, EncodeElement(e));
      }
    }
  }
  return bytes;
}

}  // namespace lanefuzz
