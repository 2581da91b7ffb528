// Loads kernels into this process, and serves them as their host.
#pragma once

#include <string>
#include <vector>

#include "testers/check/kernel.h"

namespace lanefuzz {

struct Plugin {
  std::string library;                // what is under test, if it said
  std::vector<std::string> variants;  // to be loaded in a process each
  std::vector<std::string>
      lengths;  // likewise: this variant at each length that a kernel scales to
  std::vector<Kernel> kernels;
};

using PluginEntry = void (*)(const lf_host*);

// Both throw BadInput with the cause. An empty variant is none. Kernels of other operators than
// `only_op`, if that is given, are left out.
Plugin LoadPlugin(const std::string& path, const std::string& variant,
                  std::string_view only_op = "");
Plugin LoadPlugin(PluginEntry entry, const std::string& variant = "",
                  std::string_view only_op = "");

const lf_host* Host();

// Has the plug-ins that are loaded from now on record their calls.
void SetRecorder(decltype(lf_host::record) record, decltype(lf_host::name_pointer) name_pointer);

// What a kernel last passed to the host's set_implementation.
std::string& CurrentImplementation();

}  // namespace lanefuzz
