#include "testers/models/layer_list.h"

#include <algorithm>

#include "testers/case/bad_input.h"
#include "testers/text/case_line.h"
#include "testers/text/printable.h"
#include "testers/text/words.h"

namespace lanefuzz::models {
namespace {

// A name from a model must not end its comment, or act on a terminal.
std::string OneLine(std::string_view text) {
  constexpr size_t kLongest = 300;
  return Replaced(Printable(text.substr(0, kLongest)), "\n", "\\x0a");
}

std::string WholeLine(const Layer& layer) {
  std::string line = layer.line;
  for (const auto& [field, value, rest] : layer.counts)
    line += fmt::format(" {}={}{}", field, value, rest);
  return line;
}

// About half, with the same tail for any tile of up to 64.
int64_t Halved(int64_t count) { return count >= 128 ? count / 128 * 64 + count % 64 : count / 2; }

// The canonical line. Throws BadInput, with the cause for the layer as it is, if no size is valid.
std::string LargestValidLine(Layer& layer) {
  const std::vector<Layer::Count> given = layer.counts;
  for (std::string cause;;) {
    try {
      const std::string line = FormatCase(ParseCase(WholeLine(layer)));
      for (size_t i = 0; i < given.size(); ++i) {
        if (given[i].value == layer.counts[i].value) continue;
        layer.Remark(
            fmt::format("{} is cut from {}{}", given[i].field, given[i].value, given[i].rest));
      }
      return line;
    } catch (const BadInput& error) {
      if (cause.empty()) cause = error.what();
    }
    const auto largest = std::ranges::max_element(layer.counts, {}, &Layer::Count::value);
    if (largest == layer.counts.end() || largest->value <= 1) throw BadInput("{}", cause);
    largest->value = Halved(largest->value);
  }
}

}  // namespace

void LayerList::Add(Layer layer) {
  try {
    layer.line = LargestValidLine(layer);
  } catch (const BadInput& error) {
    return Refuse(layer.name, error.what());
  }
  layer.counts.clear();
  const auto [position, is_new] = positions_.emplace(layer.line, entries_.size());
  if (is_new) entries_.push_back({std::move(layer)});
  ++entries_[position->second].count;
}

void LayerList::Refuse(const std::string& name, const std::string& reason) {
  ++refusals_.emplace(reason, Refusal{name}).first->second.count;
}

std::string LayerList::CaseFile() const {
  std::string text;
  for (const std::string& words : assumptions_) text += fmt::format("# {}\n", OneLine(words));
  for (const auto& [layer, count] : entries_) {
    text += fmt::format("{}  # {} x{}{}{}\n", layer.line, OneLine(layer.name), count,
                        layer.remark.empty() ? "" : "; ", layer.remark);
  }
  return text;
}

std::string LayerList::Account() const {
  std::string reasons;
  int stated = 0, refused = 0;
  for (const Entry& entry : entries_) stated += entry.count;
  for (const auto& [reason, refusal] : refusals_) {
    refused += refusal.count;
    reasons += fmt::format("{:>6}  {} (first: {})\n", refusal.count, OneLine(reason),
                           OneLine(refusal.first_name));
  }
  return fmt::format("layers: {} stated, {} of them distinct; {} not stated\n{}", stated,
                     entries_.size(), refused, reasons);
}

}  // namespace lanefuzz::models
