#ifndef LANEFUZZ_KERNELS_DRIVERS_LOOP_NEST_H_
#define LANEFUZZ_KERNELS_DRIVERS_LOOP_NEST_H_

#include <cstddef>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::drivers {

// The fewest loops that walk several tensors in step: neighbouring axes are merged where every
// tensor runs on from one to the next, so that rows are long.
template <size_t kTensors>
class LoopNest {
 public:
  struct Bytes {
    size_t of[kTensors];
  };
  struct Loop {
    size_t count;
    Bytes stride;
  };

  LoopNest() = default;

  LoopNest(size_t rank, const size_t* shape, const size_t* const (&strides)[kTensors]) {
    for (size_t axis = rank; axis-- > 0;) {
      if (shape[axis] == 1) continue;
      Loop next = {.count = shape[axis]};
      Loop& last = loops_[depth_ - 1];
      bool runs_on = true;
      for (size_t t = 0; t < kTensors; ++t) {
        next.stride.of[t] = strides[t][axis];
        runs_on = runs_on && next.stride.of[t] == last.count * last.stride.of[t];
      }
      is_empty_ = is_empty_ || next.count == 0;
      if (last.count == 1) {
        last = next;
      } else if (runs_on) {
        last.count *= next.count;
      } else {
        loops_[depth_++] = next;
      }
    }
  }

  size_t depth() const { return depth_; }
  // From the innermost.
  Loop& operator[](size_t level) { return loops_[level]; }
  const Loop& operator[](size_t level) const { return loops_[level]; }

  // Calls visit(offsets) for each step of all but the `inner` innermost loops.
  template <typename Visit>
  void ForEach(size_t inner, const Visit& visit) const {
    if (!is_empty_) Descend(depth_, inner, {}, visit);
  }

 private:
  template <typename Visit>
  void Descend(size_t levels, size_t inner, Bytes at, const Visit& visit) const {
    if (levels == inner) return visit(at.of);
    const Loop& loop = loops_[levels - 1];
    for (size_t i = 0; i < loop.count; ++i) {
      Descend(levels - 1, inner, at, visit);
      for (size_t t = 0; t < kTensors; ++t) at.of[t] += loop.stride.of[t];
    }
  }

  Loop loops_[LF_MAX_RANK] = {{.count = 1}};
  size_t depth_ = 1;
  bool is_empty_ = false;
};

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_LOOP_NEST_H_
