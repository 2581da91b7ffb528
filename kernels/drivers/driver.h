// What all drivers share.
#ifndef LANEFUZZ_KERNELS_DRIVERS_DRIVER_H_
#define LANEFUZZ_KERNELS_DRIVERS_DRIVER_H_

#include <cstddef>
#include <new>

#include "kernels/api/lanefuzz.h"

namespace lanefuzz::drivers {

// The axes of inputs and outputs.
enum Axis { kBatch, kY, kX, kChannel };

// GEMM drivers take this many row tiles through each tile of weights in turn: few enough that the
// rows stay in cache, and enough to pay for fetching the weights.
constexpr size_t kBlockTiles = 16;

constexpr size_t Min(size_t a, size_t b) { return a < b ? a : b; }
constexpr size_t DivideUp(size_t n, size_t d) { return (n + d - 1) / d; }
constexpr size_t RoundUp(size_t n, size_t d) { return DivideUp(n, d) * d; }

inline std::byte* Data(const lf_tensor& tensor) { return static_cast<std::byte*>(tensor.data); }

inline std::byte* Pixel(const lf_tensor& tensor, size_t n, size_t y, size_t x) {
  return Data(tensor) + n * tensor.stride[kBatch] + y * tensor.stride[kY] + x * tensor.stride[kX];
}

inline size_t Taps(const lf_params& params) {
  return static_cast<size_t>(params.kernel.height) * params.kernel.width;
}

inline size_t ElementBytes(const lf_tensor& tensor) { return tensor.block_bytes; }

// A second input stands for the weights. Scales that the call does not have are 1.
lf_numerics Numerics(const lf_call& call);

// Each output pixel gathers from a window of the input, or in deconv each input pixel scatters to a
// window of the output.
enum class Direction { kGather, kScatter };

// Tells the host the output shape of a sliding window.
void PlanWindowOutput(const lf_call& call, size_t channels, lf_plan& plan,
                      Direction direction = Direction::kGather);

// Copies `count` elements of 1, 2 or 4 bytes. A `from_stride` of 0 fills.
void CopyStrided(size_t element_bytes, size_t count, const void* from, size_t from_stride, void* to,
                 size_t to_stride);

// The host's memory, always of exactly the size last asked for, so that an overrun meets the guard.
class Buffer {
 public:
  // Keeps the contents only if the size is unchanged.
  void* Resize(const lf_host* host, const char* name, size_t bytes, size_t alignment);

  bool LacksMemory() const { return bytes_ != 0 && data_ == nullptr; }

  template <typename T = std::byte>
  T* data() const {
    return static_cast<T*>(data_);
  }

 private:
  void* data_ = nullptr;
  size_t bytes_ = 0;
};

constexpr char kOutOfMemory[] = "out of memory";

// A driver that copes with a failed allocation stops there, and says so through LacksMemory.
template <typename Driver>
const char* ReasonToDecline([[maybe_unused]] const void* state) {
  if constexpr (requires(const Driver& driver) { driver.LacksMemory(); }) {
    if (static_cast<const Driver*>(state)->LacksMemory()) return kOutOfMemory;
  }
  return nullptr;
}

// Makes `kernel` a Driver, which has a constructor from the microkernel and the first call, Plan
// and Run. All its memory is the host's, so there is nothing to destroy.
template <typename Driver, typename Microkernel>
void Drive(const Microkernel* microkernel, lf_kernel* kernel) {
  kernel->context = microkernel;
  kernel->create = [](const void* context, const lf_call* call, void** state) -> const char* {
    void* memory = call->host->allocate(call->host, "driver", sizeof(Driver), alignof(Driver));
    if (memory == nullptr) return kOutOfMemory;
    *state = new (memory) Driver(*static_cast<const Microkernel*>(context), *call);
    return ReasonToDecline<Driver>(*state);
  };
  kernel->plan = [](void* state, const lf_call* call, lf_plan* plan) -> const char* {
    static_cast<Driver*>(state)->Plan(*call, *plan);
    return ReasonToDecline<Driver>(state);
  };
  kernel->run = [](void* state, const lf_call* call) -> const char* {
    static_cast<Driver*>(state)->Run(*call);
    return ReasonToDecline<Driver>(state);
  };
  kernel->destroy = nullptr;
}

}  // namespace lanefuzz::drivers

#endif  // LANEFUZZ_KERNELS_DRIVERS_DRIVER_H_
