clvet_library(clvet_views LINKS clvet_saved)

# The page's style and script are embedded, and its Content-Security-Policy names their digests.
foreach(part page.css page.js)
  set(source "${CMAKE_CURRENT_SOURCE_DIR}/${part}")
  set(header "${PROJECT_BINARY_DIR}/generated/probes/views/${part}.hpp")
  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${CMAKE_COMMAND}" "-DINPUT=${source}" "-DOUTPUT=${header}"
            -P "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    DEPENDS "${source}" "${PROJECT_SOURCE_DIR}/cmake/Embed.cmake"
    VERBATIM)
  target_sources(clvet_views PRIVATE "${header}")
  file(SHA256 "${source}" digest)
  string(MAKE_C_IDENTIFIER "CLVET_SHA256_${part}" macro)
  set_property(SOURCE html_page.cpp APPEND PROPERTY COMPILE_DEFINITIONS "${macro}=\"${digest}\"")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
endforeach()
