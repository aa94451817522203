# cmake -DFILES=... -DFOLDERS=... -P CheckIncludes.cmake
# Fails if one of the FILES includes a header of the project that is in none of the FOLDERS.
cmake_minimum_required(VERSION 3.25)
foreach(source IN LISTS FILES)
  file(STRINGS "${source}" lines REGEX "^#include \"")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^#include \"([^\"]*)\".*" "\\1" header "${line}")
    cmake_path(GET header PARENT_PATH folder)
    if(NOT folder IN_LIST FOLDERS)
      message(SEND_ERROR "${source} may not include ${header}; see docs/architecture.md")
    endif()
  endforeach()
endforeach()
