// The layers of a model, as a file of case lines.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace lanefuzz::models {

// Extents that a model leaves open, by name.
using OpenExtents = std::map<std::string, int64_t>;

struct Layer {
  // A field whose first number says how often the same work is repeated, as `batch` does.
  struct Count {
    std::string field;
    int64_t value;
    std::string rest;  // of the field's text
  };

  std::string name;
  std::string line;           // without the counts
  std::vector<Count> counts;  // these are lowered if the layer is too large for a case
  std::string remark;         // where the line departs from the model
  // The model's name for the tensor of each data field, such as `weight_data`.
  std::map<std::string, std::string> tensors;

  void Remark(const std::string& text) {
    if (remark.find(text) == std::string::npos) remark += (remark.empty() ? "" : "; ") + text;
  }
};

class LayerList {
 public:
  struct Entry {
    Layer layer;  // the first of its kind, with its whole line
    int count = 0;
  };

  // One that makes no valid case is refused, with the cause.
  void Add(Layer layer);
  void Refuse(const std::string& name, const std::string& reason);
  // Something that the lines rest on, and that the model does not say.
  void Assume(std::string words) { assumptions_.push_back(std::move(words)); }

  const std::vector<Entry>& entries() const { return entries_; }
  bool is_whole() const { return refusals_.empty(); }
  std::string CaseFile() const;
  // How many layers have a line, and why the others have none.
  std::string Account() const;

 private:
  struct Refusal {
    std::string first_name;
    int count = 0;
  };

  std::vector<Entry> entries_;
  std::map<std::string, size_t> positions_;  // in entries_, by line
  std::map<std::string, Refusal> refusals_;  // by reason
  std::vector<std::string> assumptions_;
};

}  // namespace lanefuzz::models
