#include "fuzz/target/shared_job.h"

#include <sys/mman.h>

#include <system_error>

#include "fuzz/target/vicinity.h"
#include "testers/text/words.h"

namespace lanefuzz {

std::vector<const Kernel*> SelectKernels(const std::vector<Kernel>& kernels, const SharedJob& job) {
  const std::string glob(job.kernel_glob.view());
  const Vicinity near(job.centres.view());
  std::vector<const Kernel*> selected;
  for (const Kernel& kernel : kernels) {
    if (kernel.op->name == job.op.view() && kernel.variant == job.variant.view() &&
        kernel.runnable() && MatchesGlob(glob, kernel.name()) && near.Concerns(kernel)) {
      selected.push_back(&kernel);
    }
  }
  if (selected.size() > SharedJob::kMaxKernels) {
    throw BadInput("{} has more than {} kernels; fuzz some at a time, with --kernel", job.op.view(),
                   SharedJob::kMaxKernels);
  }
  return selected;
}

SharedJob* MapSharedJob(int fd) {
  void* memory = mmap(nullptr, sizeof(SharedJob), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (memory == MAP_FAILED)
    throw std::system_error(errno, std::generic_category(), "cannot map a shared job");
  return static_cast<SharedJob*>(memory);
}

}  // namespace lanefuzz
