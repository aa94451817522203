#include "probes/system/loader_rules.hpp"

namespace clvet {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// The absolute path that ends in OpenCL/vendors: conda's loaders have their prefix in it.
std::string_view vendors_folder_in(std::string_view bytes) {
  constexpr std::string_view tail = "/OpenCL/vendors";
  for (std::size_t at = bytes.find(tail); at != nowhere; at = bytes.find(tail, at + 1)) {
    const std::size_t start = bytes.rfind('\0', at) + 1;
    if (bytes[start] == '/') return bytes.substr(start, at + tail.size() - start);
  }
  return {};
}

}  // namespace

LoaderRules loader_rules_in(std::string_view library_bytes) {
  const auto holds = [library_bytes](std::string_view word) {
    return library_bytes.find(word) != nowhere;
  };
  LoaderRules rules{holds("OCL_ICD_PLATFORM_SORT"), holds("OCL_ICD_VENDORS"),
                    holds("OCL_ICD_FILENAMES")};
  const std::string_view folder = vendors_folder_in(library_bytes);
  if (!folder.empty()) rules.vendors_folder = folder;
  return rules;
}

}  // namespace clvet
