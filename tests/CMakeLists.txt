find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)

# Tests are many and short-lived: compile them quickly rather than well.
add_compile_options(-O0)

add_subdirectory(faulty_icd)
add_subdirectory(harness)

# clvet_tests([LINKS target...]) makes one program of the current folder's .cpp files, and one
# CTest test of each X_test.cpp, named after its path.
function(clvet_tests)
  cmake_parse_arguments(ARG "" "" "LINKS" ${ARGN})
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}/tests" "${CMAKE_CURRENT_SOURCE_DIR}")
  string(MAKE_C_IDENTIFIER "test_${folder}" program)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE clvet_harness ${ARG_LINKS})
  file(GLOB tests RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *_test.cpp)
  foreach(test IN LISTS tests)
    # The file's BOOST_AUTO_TEST_SUITE is named like the file.
    cmake_path(GET test STEM suite)
    add_test(NAME ${folder}/${suite} COMMAND ${program} --run_test=${suite} --report_level=short)
    set_tests_properties(${folder}/${suite} PROPERTIES TIMEOUT 1200)
  endforeach()
endfunction()

# The rest mirrors the source tree.
file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(FILTER lists EXCLUDE REGEX "/tests/(faulty_icd/|harness/|CMakeLists)")
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
