#pragma once

#include <sys/types.h>

namespace lanefuzz::bench {

// The seconds that a process and all its descendants have used so far, living or waited for.
double ProcessorTimeOfTree(pid_t root);

}  // namespace lanefuzz::bench
