#include "probes/system/libclc.hpp"

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <map>

#include "probes/system/files.hpp"
#include "probes/system/packages.hpp"

namespace clvet {
namespace {

constexpr std::size_t size_limit = std::size_t{256} << 20U;

/// `name` of `_Z4namef`.
std::string unmangled(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  char* name = nullptr;
  const std::size_t length = std::strtoul(symbol.c_str() + 2, &name, 10);
  return length == 0 ? symbol : std::string(name).substr(0, length);
}

}  // namespace

// SPIR-V, "Physical Layout of a SPIR-V Module and Instruction".
std::vector<std::string> imported_functions(std::string_view module) {
  constexpr std::uint32_t magic = 0x07230203;
  constexpr std::uint32_t op_function = 54;
  constexpr std::uint32_t op_decorate = 71;
  constexpr std::uint32_t linkage_attributes = 41;
  constexpr std::uint32_t import_linkage = 1;
  constexpr std::size_t header_words = 5;
  std::vector<std::uint32_t> words(module.size() / 4);
  if (words.size() < header_words) return {};
  std::memcpy(words.data(), module.data(), words.size() * 4);
  if (words[0] != magic) return {};

  std::map<std::uint32_t, std::string> imports;
  std::vector<std::string> functions;
  for (std::size_t at = header_words, count = 0; at < words.size(); at += count) {
    count = words[at] >> 16U;
    const std::uint32_t operation = words[at] & 0xffffU;
    if (count == 0 || count > words.size() - at) break;
    if (count < 5) continue;
    if (operation == op_decorate && words[at + 2] == linkage_attributes &&
        words[at + count - 1] == import_linkage) {
      const std::string_view name = module.substr((at + 3) * 4, (count - 4) * 4);
      imports[words[at + 1]] = name.substr(0, name.find('\0'));
    } else if (operation == op_function && imports.contains(words[at + 2])) {
      functions.push_back(imports.at(words[at + 2]));
    }
  }
  return functions;
}

std::optional<LibclcGap> find_libclc_gap(const std::string& driver_library) {
  const std::string driver = read_regular_file(driver_library, size_limit).bytes;
  const std::size_t at = driver.find(std::string("/spirv64-mesa3d-.spv") + '\0');
  if (at == std::string::npos) return std::nullopt;
  const std::string file = driver.c_str() + driver.rfind('\0', at) + 1;
  for (const std::string& symbol : imported_functions(read_regular_file(file, size_limit).bytes)) {
    // Mesa supplies some itself, and then holds their names.
    const std::string function = unmangled(symbol);
    if (driver.find(function) == std::string::npos) {
      return LibclcGap{file, function, PackageOwners({file}).owner_of(file)};
    }
  }
  return std::nullopt;
}

}  // namespace clvet
