// Turns SPIR-V's usual assembly syntax into words, for the few instructions that the cases use.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace clvet::opencl::compiler {

/// A module of version 1.`minor_version`. A line is `[%result =] OpName operand…`; an operand is
/// an `%id`, an enumerant, a 32-bit number or a `"string"` with no space. `;` starts a comment.
/// Throws std::invalid_argument for a word that it does not know.
std::vector<std::uint32_t> assemble_spirv(std::string_view assembly, unsigned minor_version = 0);

}  // namespace clvet::opencl::compiler
