#include "probes/system/loader_rules.hpp"

#include "probes/system/files.hpp"

namespace clvet {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The absolute path that ends in OpenCL/vendors: conda's loaders have their prefix in it.
std::string_view vendors_folder_in(std::string_view bytes) {
  constexpr std::string_view tail = "/OpenCL/vendors";
  for (std::size_t at = bytes.find(tail); at != nowhere; at = bytes.find(tail, at + 1)) {
    std::size_t start = bytes.rfind('\0', at) + 1;
    // The first string of a section follows code or padding, not a terminator.
    if (bytes[start] != '/' && bytes.substr(0, at).ends_with("/etc")) start = at - 4;
    const bool final_slash = bytes.substr(at + tail.size()).starts_with('/');
    if (bytes[start] == '/') {
      return bytes.substr(start, at + tail.size() + (final_slash ? 1 : 0) - start);
    }
  }
  return {};
}

std::set<std::string> variables_in(std::string_view bytes) {
  std::set<std::string> variables;
  for (const std::string_view start : {"OCL_ICD_", "OPENCL_VENDOR", "OPENCL_LAYER"}) {
    for (std::size_t at = bytes.find(start); at != nowhere; at = bytes.find(start, at + 1)) {
      const std::size_t end = bytes.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", at);
      variables.emplace(bytes.substr(at, end - at));
    }
  }
  return variables;
}

}  // namespace

LoaderRules loader_rules_in(std::string_view library_bytes) {
  LoaderRules rules{.variables = variables_in(library_bytes)};
  rules.is_ocl_icd = rules.reads("OCL_ICD_PLATFORM_SORT");
  const std::string_view folder = vendors_folder_in(library_bytes);
  if (!folder.empty()) rules.vendors_folder = folder;
  return rules;
}

LoaderRules loader_rules_of(const std::string& library_path) {
  constexpr std::size_t size_limit = std::size_t{32} << 20U;
  return loader_rules_in(read_regular_file(library_path, size_limit).bytes);
}

}  // namespace clvet
