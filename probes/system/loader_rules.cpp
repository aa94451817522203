#include "probes/system/loader_rules.hpp"

#include "probes/system/files.hpp"

namespace clvet {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The absolute path that ends in `tail`: conda's loaders have their prefix in it.
std::string_view folder_in(std::string_view bytes, std::string_view tail) {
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
  rules.manages_dispatch = library_bytes.find("clIcdSetPlatformDispatchDataKHR") != nowhere;
  const std::string_view vendors = folder_in(library_bytes, "/OpenCL/vendors");
  if (!vendors.empty()) rules.vendors_folder = vendors;
  const std::string_view layers = folder_in(library_bytes, "/OpenCL/layers");
  if (!layers.empty()) rules.layers_folder = layers;
  return rules;
}

LoaderRules loader_rules_of(const std::string& library_path) {
  constexpr std::size_t size_limit = std::size_t{32} << 20U;
  const FileContent content = read_regular_file(library_path, size_limit);
  const std::string& bytes = content.bytes;
  LoaderRules rules = loader_rules_in(bytes);
  // A loader looks for drivers somewhere, and asks each for this function.
  const bool looks = !rules.variables.empty() || bytes.find("OpenCL/vendors") != nowhere;
  if (!content.error.empty() || (looks && bytes.find("clIcdGetPlatformIDsKHR") != nowhere)) {
    return rules;
  }
  return {.is_ocl_icd = false, .variables = {}, .driver = real_path(library_path)};
}

}  // namespace clvet
