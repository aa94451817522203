if(NOT CLVET_HAVE_CUDA)
  return()
endif()

add_custom_target(stand_in_cuda)

# clvet_stand_in(TARGET SONAME SOURCE...) builds a library into the folder that
# `use_stand_in_cuda` takes its libraries from. Each but the driver can use stand_in.hpp.
function(clvet_stand_in target soname)
  add_library(${target} SHARED ${ARGN})
  target_link_libraries(${target} PRIVATE clvet_cuda_headers Threads::Threads ${CMAKE_DL_LIBS})
  if(NOT target STREQUAL "stand_in_driver")
    target_link_libraries(${target} PRIVATE stand_in_driver)
  endif()
  target_link_options(${target} PRIVATE LINKER:-Bsymbolic-functions)
  set_target_properties(${target} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME "${soname}"
                        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/stand_in_cuda/lib")
  add_dependencies(stand_in_cuda ${target})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS driver/*.cpp)
clvet_stand_in(stand_in_driver libcuda.so.1 ${sources})

clvet_stand_in(stand_in_nvrtc libnvrtc.so.13 nvrtc/nvrtc.cpp)
target_compile_definitions(stand_in_nvrtc PRIVATE CLVET_COMPILER="${CMAKE_CXX_COMPILER}"
                                                  CLVET_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(stand_in_stub MODULE stub.cpp)
target_link_libraries(stand_in_stub PRIVATE clvet_cuda_headers)
set_target_properties(stand_in_stub PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME libcuda.so.1
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/stub")
add_dependencies(stand_in_cuda stand_in_stub)
