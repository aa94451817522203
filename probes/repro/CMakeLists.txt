clvet_library(clvet_repro LINKS clvet_protocol clvet_opencl_harness)
set(generated "${PROJECT_BINARY_DIR}/generated/probes/repro")

set(INPUT "${CMAKE_CURRENT_SOURCE_DIR}/helpers.c")
add_custom_command(
  OUTPUT "${generated}/helpers.c.hpp"
  COMMAND "${CMAKE_COMMAND}" "-DINPUT=${INPUT}" "-DOUTPUT=${generated}/helpers.c.hpp"
          -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  DEPENDS "${INPUT}" "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
  VERBATIM)
target_sources(clvet_repro PRIVATE "${generated}/helpers.c.hpp")

# A reproducer spells types and constants as CL/cl.h does, so they are read from it.
file(READ "${OPENCL_INCLUDE_DIR}/CL/cl.h" header)
string(REPLACE ";" "@" header "${header}")
set(rows "")
string(REGEX MATCHALL "extern CL_API_ENTRY[^@]*" declarations "${header}")
foreach(declaration IN LISTS declarations)
  string(REGEX REPLACE "/\\*[^/]*\\*/|extern|CL_[A-Z0-9_]+" "" declaration "${declaration}")
  string(REGEX REPLACE "[ \t\r\n]+" " " declaration "${declaration}")
  string(APPEND rows "CLVET_PROTOTYPE(\"${declaration}\")\n")
endforeach()
string(REGEX MATCHALL "#define CL_[A-Za-z0-9_]+ +(0x[0-9A-F]+|\\(1 << [0-9]+\\))" defines "${header}")
foreach(define IN LISTS defines)
  string(REGEX MATCH "CL_[A-Za-z0-9_]+" name "${define}")
  string(APPEND rows "#ifdef ${name}\nCLVET_CONSTANT(${name})\n#endif\n")
endforeach()
file(CONFIGURE OUTPUT "${generated}/cl_header.inc" CONTENT "${rows}" @ONLY)
