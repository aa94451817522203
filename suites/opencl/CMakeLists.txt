clvet_library(clvet_opencl LINKS clvet_framework Threads::Threads)
target_include_directories(clvet_opencl SYSTEM PUBLIC "${OPENCL_INCLUDE_DIR}")

# Every folder below this one is a suite.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
add_library(clvet_opencl_suites INTERFACE)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(GET folder FILENAME suite)
  add_subdirectory(${suite})
  target_link_libraries(clvet_opencl_suites INTERFACE clvet_opencl_${suite}
                                                      $<TARGET_OBJECTS:clvet_opencl_${suite}>)
endforeach()
