// Loads kernels into this process, and serves them as their host.
#pragma once

#include <string>
#include <vector>

#include "testers/check/kernel.h"

namespace lanefuzz {

struct Plugin {
  std::string library;                // what is under test, if it said
  std::vector<std::string> variants;  // to be loaded in a process each
  std::vector<Kernel> kernels;
};

using PluginEntry = void (*)(const lf_host*);

// Both throw BadInput with the cause. An empty variant is none.
Plugin LoadPlugin(const std::string& path, const std::string& variant);
Plugin LoadPlugin(PluginEntry entry, const std::string& variant = "");

const lf_host* Host();

// Has the plug-ins that are loaded from now on record their calls.
void SetRecorder(decltype(lf_host::record) record, decltype(lf_host::name_pointer) name_pointer);

// What a kernel last passed to the host's set_implementation.
std::string& CurrentImplementation();

}  // namespace lanefuzz
