#include "probes/opencl/loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <cstdlib>

#include "probes/system/files.hpp"
#include "probes/system/layers.hpp"
#include "suites/opencl/calls/cl.hpp"

namespace clvet::opencl {
namespace {

constexpr const char* soname = "libOpenCL.so.1";
constexpr const char* nothing = "/dev/null";

// The extension cl_loader_info, which both families of loaders have.
using LoaderInfo = cl_int(CL_API_CALL*)(cl_uint, std::size_t, void*, std::size_t*);
constexpr cl_uint loader_version_query = 2;
constexpr cl_uint loader_name_query = 3;

std::string loader_text(LoaderInfo info, cl_uint query) {
  std::array<char, 256> text{};
  if (info != nullptr) info(query, text.size() - 1, text.data(), nullptr);
  return text.data();
}

}  // namespace

std::string path_of_library(void* handle) {
  link_map* map = nullptr;
  return dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 ? real_path(map->l_name) : "";
}

void* open_library(const std::string& name, int binding, CallNote& note, std::string& error) {
  note.enter("dlopen");
  void* handle = dlopen(name.c_str(), binding);
  note.leave();
  if (handle == nullptr) error = dlerror();
  return handle;
}

SystemLoader::SystemLoader(CallNote& note)
    : handle_(open_library(soname, RTLD_LAZY, note, error_)) {
  if (handle_ == nullptr) return;
  path_ = path_of_library(handle_);
  Dl_info owner{};
  if (dladdr(symbol("clGetPlatformIDs"), &owner) == 0) {
    error_ = path_ + ": it has no clGetPlatformIDs";
    return;
  }
  // The file may be a mere shell around the loader or the driver that it needs.
  rules_ = loader_rules_of(owner.dli_fname);
  if (!rules_.driver.empty()) rules_.driver = path_;
}

void SystemLoader::make_global() const { dlopen(soname, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL); }

void* SystemLoader::symbol(const char* name) const { return dlsym(handle_, name); }

// No temporary vendors folder is used: there may be nowhere to write one, and on 32-bit Arm under
// qemu the loader cannot read a folder on every file system.
bool SystemLoader::restrict_to(const std::string& library) const {
  if (rules_.is_ocl_icd) {
    unsetenv("OCL_ICD_FILENAMES");
    return !library.ends_with(".icd") && setenv("OCL_ICD_VENDORS", library.c_str(), 1) == 0;
  }
  if (!rules_.reads("OCL_ICD_VENDORS") || !rules_.reads("OCL_ICD_FILENAMES")) return false;
  return library.find(':') == std::string::npos && setenv("OCL_ICD_VENDORS", nothing, 1) == 0 &&
         setenv("OCL_ICD_FILENAMES", library.c_str(), 1) == 0;
}

LoaderFacts SystemLoader::describe() const {
  if (!found()) return {.error = error_};
  if (!rules_.driver.empty()) return {Loader{"none", "", path_}, rules_};
  const std::vector<std::string> layers = active_layers(rules_, Environment::of_this_process());
  // A layer that crashes must not pass for a broken loader.
  unsetenv("OPENCL_LAYERS");
  setenv("OPENCL_LAYER_PATH", nothing, 1);
  LoaderInfo info = nullptr;
  const auto address_of = reinterpret_cast<decltype(&::clGetExtensionFunctionAddress)>(
      symbol("clGetExtensionFunctionAddress"));
  // Any call makes a loader load its drivers, so one that cannot be restricted is not asked.
  if (address_of != nullptr && restrict_to(nothing)) {
    info = reinterpret_cast<LoaderInfo>(address_of("clGetICDLoaderInfoOCLICD"));
  }
  std::string name = rules_.is_ocl_icd ? "ocl-icd" : loader_text(info, loader_name_query);
  // Of the loaders too old to give their name, the CUDA toolkit's is the one that is still met.
  const bool from_toolkit = path_.find("cuda") != std::string::npos;
  if (name.empty()) name = from_toolkit ? "CUDA toolkit" : "unknown";
  return {Loader{name, loader_text(info, loader_version_query), path_, layers}, rules_};
}

}  // namespace clvet::opencl
