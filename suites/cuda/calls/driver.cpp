#include "suites/cuda/calls/driver.hpp"

#include <fmt/core.h>

#include "suites/cuda/calls/statuses.hpp"

namespace clvet::cuda {

int Driver::version() const {
  int number = 0;
  const bool told =
      cuDriverGetVersion.available() && cuDriverGetVersion.status(&number) == CUDA_SUCCESS;
  return told ? number : 0;
}

std::vector<std::string> Driver::toolkit_sonames(std::string_view stem) const {
  constexpr int oldest = 11;
  constexpr int newest = 13;
  const auto soname = [stem](int major) {
    // In CUDA 11 these two still had a minor version in their sonames.
    if (major == oldest && stem == "libnvrtc") return std::string("libnvrtc.so.11.2");
    if (major == oldest && stem == "libcudart") return std::string("libcudart.so.11.0");
    return fmt::format("{}.so.{}", stem, major);
  };
  const int told = version() / 1000;
  const int served = told == 0 || told > newest ? newest : told;
  std::vector<std::string> sonames;
  for (int major = served; major >= oldest; --major) sonames.push_back(soname(major));
  for (int major = oldest; major <= newest; ++major) {
    if (major > served) sonames.push_back(soname(major));
  }
  return sonames;
}

// The headers come first: the stub library cannot name even its own status.
const char* Driver::status_name(int status) const {
#define CLVET_NAME(name, value) \
  if (status == (value)) return name;
  CLVET_CUDA_STATUSES(CLVET_NAME)
#undef CLVET_NAME
  const char* name = nullptr;
  const auto ask = reinterpret_cast<int (*)(int, const char**)>(symbol("cuGetErrorName"));
  return ask != nullptr && ask(status, &name) == CUDA_SUCCESS ? name : nullptr;
}

}  // namespace clvet::cuda
