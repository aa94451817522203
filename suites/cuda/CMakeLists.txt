clvet_library(clvet_cuda LINKS clvet_framework clvet_cuda_headers Threads::Threads ${CMAKE_DL_LIBS})

# Every folder below this one holds cases, in the OBJECT library clvet_cuda_FOLDER. A folder whose
# headers are not installed makes no library.
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
add_library(clvet_cuda_suites INTERFACE)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  cmake_path(GET folder FILENAME suite)
  add_subdirectory(${suite})
  if(TARGET clvet_cuda_${suite})
    target_link_libraries(clvet_cuda_suites INTERFACE clvet_cuda_${suite}
                                                      $<TARGET_OBJECTS:clvet_cuda_${suite}>)
  endif()
endforeach()
