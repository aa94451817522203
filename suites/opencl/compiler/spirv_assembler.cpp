#include "suites/opencl/compiler/spirv_assembler.hpp"

#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

namespace clvet::opencl::compiler {
namespace {

using Words = std::vector<std::uint32_t>;

struct Named {
  std::string_view name;
  std::uint32_t value;
};

// From the SPIR-V specification's "Binary Form", and the OpenCL.std instruction set.
// clang-format off
constexpr Named vocabulary[] = {
    {"OpExtInstImport", 11}, {"OpExtInst", 12}, {"OpMemoryModel", 14}, {"OpEntryPoint", 15},
    {"OpExecutionMode", 16}, {"OpCapability", 17}, {"OpTypeVoid", 19}, {"OpTypeBool", 20},
    {"OpTypeInt", 21}, {"OpTypeVector", 23}, {"OpTypePointer", 32}, {"OpTypeFunction", 33},
    {"OpConstant", 43}, {"OpSpecConstantFalse", 49}, {"OpSpecConstant", 50}, {"OpFunction", 54},
    {"OpFunctionParameter", 55}, {"OpFunctionEnd", 56}, {"OpFunctionCall", 57}, {"OpVariable", 59},
    {"OpLoad", 61}, {"OpStore", 62}, {"OpInBoundsPtrAccessChain", 70}, {"OpDecorate", 71},
    {"OpCompositeExtract", 81}, {"OpIAdd", 128}, {"OpIMul", 132}, {"OpSelect", 169},
    {"OpULessThan", 176}, {"OpPhi", 245}, {"OpLabel", 248}, {"OpBranch", 249},
    {"OpBranchConditional", 250}, {"OpReturn", 253}, {"OpReturnValue", 254},
    // Capabilities. The execution model Kernel has the number of its capability.
    {"Addresses", 4}, {"Linkage", 5}, {"Kernel", 6}, {"Int64", 11},
    // Addressing and memory models, storage classes, modes and controls.
    {"Physical32", 1}, {"Physical64", 2}, {"OpenCL", 2}, {"Input", 1}, {"CrossWorkgroup", 5},
    {"LocalSize", 17}, {"None", 0},
    // Decorations and their operands.
    {"SpecId", 1}, {"BuiltIn", 11}, {"Constant", 22}, {"LinkageAttributes", 41},
    {"GlobalInvocationId", 28}, {"Export", 0}, {"Import", 1},
    {"u_max", 157}};
// clang-format on

std::uint32_t value_of(const std::string& word) {
  for (const Named& known : vocabulary) {
    if (known.name == word) return known.value;
  }
  if (word.find_first_not_of("0123456789") != std::string::npos) {
    throw std::invalid_argument("the SPIR-V assembler does not know " + word);
  }
  return static_cast<std::uint32_t>(std::stoul(word));
}

/// Terminated, and with each word's first letter in its lowest bits.
void append_string(Words& words, std::string_view letters) {
  for (std::size_t i = 0; i <= letters.size(); ++i) {
    if (i % 4 == 0) words.push_back(0);
    if (i == letters.size()) break;
    words.back() |= std::uint32_t{static_cast<unsigned char>(letters[i])} << 8 * (i % 4);
  }
}

/// The operation's name, then its operands in the order of the binary form.
std::vector<std::string> words_of(const std::string& line) {
  std::istringstream stream(line.substr(0, line.find(';')));
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  if (words.size() < 3 || words[1] != "=") return words;
  const std::string result = words[0];
  words.erase(words.begin(), words.begin() + 2);
  const bool typeless =
      words[0].starts_with("OpType") || words[0] == "OpLabel" || words[0] == "OpExtInstImport";
  if (!typeless && words.size() < 2) throw std::invalid_argument("no result type in " + line);
  words.insert(words.begin() + (typeless ? 1 : 2), result);
  return words;
}

}  // namespace

Words assemble_spirv(std::string_view assembly, unsigned minor_version) {
  constexpr std::size_t bound_at = 3;
  Words binary{0x07230203, 0x10000U | minor_version << 8U, 0, 0, 0};
  std::map<std::string, std::uint32_t> ids;
  std::istringstream lines{std::string(assembly)};
  for (std::string line; std::getline(lines, line);) {
    const std::size_t start = binary.size();
    for (const std::string& word : words_of(line)) {
      if (word[0] == '%') {
        binary.push_back(
            ids.emplace(word, static_cast<std::uint32_t>(ids.size() + 1)).first->second);
      } else if (word[0] == '"') {
        append_string(binary, std::string_view(word).substr(1, word.size() - 2));
      } else {
        binary.push_back(value_of(word));
      }
    }
    if (binary.size() == start) continue;
    binary[start] |= static_cast<std::uint32_t>(binary.size() - start) << 16U;
  }
  binary[bound_at] = static_cast<std::uint32_t>(ids.size() + 1);
  return binary;
}

}  // namespace clvet::opencl::compiler
