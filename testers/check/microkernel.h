// Makes a whole kernel of a user's bare microkernel.
#pragma once

#include "testers/check/kernel.h"

namespace lanefuzz {

// Gives `functions` the driver for the declared operator, and `declaration` the tiles and layout
// that follow. The microkernel must outlive the kernel. Throws BadInput if it is impossible.
void AttachDriver(const lf_gemm& gemm, KernelDeclaration& declaration, lf_kernel& functions);
void AttachDriver(const lf_block_dot& dot, KernelDeclaration& declaration, lf_kernel& functions);
void AttachDriver(const lf_igemm& igemm, KernelDeclaration& declaration, lf_kernel& functions);
void AttachDriver(const lf_depthwise& depthwise, KernelDeclaration& declaration,
                  lf_kernel& functions);

}  // namespace lanefuzz
