#include "probes/system/layers.hpp"

#include <algorithm>

#include "probes/system/files.hpp"
#include "probes/system/library_search.hpp"
#include "probes/system/vendors.hpp"

namespace clvet {
namespace {

std::vector<std::string> named_layers(const LoaderRules& rules, const Environment& environment) {
  std::vector<std::string> names;
  if (rules.reads("OPENCL_LAYER_PATH")) {
    const std::string moved = environment.value("OPENCL_LAYER_PATH");
    const std::string& folder = moved.empty() ? rules.layers_folder : moved;
    std::vector<std::string> files = names_in(folder);
    std::ranges::sort(files);
    for (const std::string& file : files) {
      // A loader reads these as it reads .icd files.
      if (file.ends_with(".lay"))
        names.push_back(icd_from_file(path_in(folder, file), rules).library);
    }
  }
  if (rules.reads("OPENCL_LAYERS")) {
    std::ranges::copy(environment.entries("OPENCL_LAYERS"), std::back_inserter(names));
  }
  return names;
}

}  // namespace

std::vector<std::string> active_layers(const LoaderRules& rules, const Environment& environment) {
  const std::vector<std::string> names = named_layers(rules, environment);
  if (names.empty()) return {};
  const bool by_properties = rules.reads("OCL_ICD_FORCE_LEGACY_TERMINATION") &&
                             !std::set<std::string>{"1", "T", "True", "true"}.contains(
                                 environment.value("OCL_ICD_FORCE_LEGACY_TERMINATION"));
  const std::string starter = by_properties ? "clInitLayerWithProperties" : "clInitLayer";
  const LibrarySearch search(environment);
  std::vector<std::string> paths;
  for (const std::string& name : names) {
    const std::vector<Dependency> closure = search.closure(name);
    const std::string path = real_path(closure.front().file.path);
    const auto is_usable = [](const Dependency& each) { return each.file.usable(); };
    if (!std::ranges::all_of(closure, is_usable) || std::ranges::count(paths, path) != 0) continue;
    const std::set<std::string> symbols = exported_symbols(path);
    if (symbols.contains("clGetLayerInfo") && symbols.contains(starter)) paths.push_back(path);
  }
  return paths;
}

}  // namespace clvet
