# Writes the text file INPUT as a string constant in the header OUTPUT.
file(READ "${INPUT}" text)
get_filename_component(name "${INPUT}" NAME)
string(MAKE_C_IDENTIFIER "${name}" name)
file(WRITE "${OUTPUT}" "#pragma once
#include <string_view>
namespace clvet::embedded {
inline constexpr std::string_view ${name} = R\"embedded(${text})embedded\";
}
")
