#include "testers/text/tensor_files.h"

#include <cmath>
#include <numeric>

#include "testers/case/layout.h"
#include "testers/text/npy.h"

namespace lanefuzz {

Elements ReadTensor(const Case& c, size_t setup, const Field& field, const TensorFiles& files) {
  const Settings& s = c.setups[setup];
  Permuted view{SpelledShape(c, setup, field)};
  if (files.in_pytorch_order && c.op->in_pytorch != nullptr)
    view = c.op->in_pytorch(s, c.op->geometry(s), field.operand, view.shape);
  const int rank = view.shape.rank;
  if (view.order == AxisOrder{}) std::iota(view.order.begin(), view.order.end(), 0);

  Shape in_file{rank};
  std::array<int64_t, LF_MAX_RANK> steps{};  // in the file, by our axis
  for (int64_t k = rank - 1, step = 1; k >= 0; step *= in_file.extents[k--]) {
    in_file.extents[k] = view.shape[view.order[k]];
    steps[view.order[k]] = step;
  }
  const std::vector<double> values = ReadNpy(
      files.at({setup, field.operand}), c.op->operands[field.operand].FormatIn(s).stored(), in_file,
      files.in_pytorch_order ? ", though file_order=pytorch is given"
                             : ", whose axes may be in another order: for PyTorch's and ONNX's, "
                               "add file_order=pytorch");

  Elements elements;
  for (int64_t index = 0; index < std::ssize(values); ++index) {
    int64_t at = 0;
    for (int64_t axis = rank - 1, rest = index; axis >= 0; rest /= view.shape.extents[axis--])
      at += rest % view.shape.extents[axis] * steps[axis];
    elements.push_back({index, std::isnan(values[at]) ? kNan : values[at]});
  }
  return elements;
}

}  // namespace lanefuzz
