# Finds the CUDA Toolkit's headers. Nothing of the toolkit is linked or run, so a cross build and a
# machine with no driver serve as well as any. Sets CLVET_HAVE_CUDA, CLVET_HAVE_CUBLAS and
# CLVET_HAVE_CUDNN, and makes the target clvet_cuda_headers.

set(CLVET_CUDA AUTO CACHE STRING "Build the CUDA probe: AUTO, ON or OFF")
set_property(CACHE CLVET_CUDA PROPERTY STRINGS AUTO ON OFF)
set(CLVET_HAVE_CUDA OFF)
set(CLVET_HAVE_CUBLAS OFF)
set(CLVET_HAVE_CUDNN OFF)

string(TOUPPER "${CLVET_CUDA}" cuda_choice)
if(NOT cuda_choice MATCHES "^(AUTO|ON|OFF|YES|NO|TRUE|FALSE|1|0)$")
  message(FATAL_ERROR "CLVET_CUDA is ${CLVET_CUDA}, not AUTO, ON or OFF")
elseif(NOT cuda_choice)
  return()
endif()

function(clvet_macro_value result header macro)
  file(STRINGS "${header}" line REGEX "^#define ${macro} +[0-9]+" LIMIT_COUNT 1)
  string(REGEX REPLACE "^#define ${macro} +([0-9]+).*" "\\1" value "${line}")
  set(${result} "${value}" PARENT_SCOPE)
endfunction()

# clvet_cuda_names(NAME PATTERN) lists the enumerators of cuda.h whose names match, with their
# values, as CLVET_CUDA_NAME(X) in "suites/cuda/calls/NAME.hpp".
function(clvet_cuda_names name pattern)
  file(STRINGS "${CUDA_INCLUDE_DIR}/cuda.h" lines REGEX "^ *(${pattern}) *= *[0-9]+")
  string(REGEX MATCHALL "(${pattern}) *= *[0-9]+" rows "${lines}")
  list(TRANSFORM rows REPLACE "^([A-Z0-9_]+) *= *([0-9]+)$" "X(\"\\1\", \\2)")
  list(JOIN rows " \\\n" body)
  string(TOUPPER "CLVET_CUDA_${name}" macro)
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/suites/cuda/calls/${name}.hpp"
       CONTENT "#pragma once\n#define @macro@(X) @body@\n" @ONLY)
endfunction()

# /usr/local/cuda belongs to the machine that builds, not to a cross build's target.
if(NOT CMAKE_CROSSCOMPILING)
  set(cuda_roots ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT ENV CUDA_HOME ENV CUDA_PATH)
  set(cuda_usual_roots /usr/local/cuda /opt/cuda)
endif()
find_path(CUDA_INCLUDE_DIR cuda.h HINTS ${cuda_roots} PATHS ${cuda_usual_roots}
          PATH_SUFFIXES include)

if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(cuda_obstacle "CUDA is for 64-bit programs only")
elseif(NOT EXISTS "${CUDA_INCLUDE_DIR}/cuda.h" OR NOT EXISTS "${CUDA_INCLUDE_DIR}/nvrtc.h")
  set(cuda_obstacle "cuda.h and nvrtc.h were not found; CUDA_INCLUDE_DIR names their folder")
else()
  clvet_macro_value(cuda_version "${CUDA_INCLUDE_DIR}/cuda.h" CUDA_VERSION)
  if(NOT cuda_version GREATER_EQUAL 11080 OR NOT cuda_version LESS 14000)
    set(cuda_obstacle "${CUDA_INCLUDE_DIR}/cuda.h is version '${cuda_version}', not 11.8 to 13")
  endif()
endif()
if(cuda_obstacle AND cuda_choice STREQUAL "AUTO")
  message(STATUS "No CUDA probe: ${cuda_obstacle}")
  return()
elseif(cuda_obstacle)
  message(FATAL_ERROR "CLVET_CUDA is ON, but ${cuda_obstacle}")
endif()

set(CLVET_HAVE_CUDA ON)
add_library(clvet_cuda_headers INTERFACE)
target_include_directories(clvet_cuda_headers SYSTEM INTERFACE "${CUDA_INCLUDE_DIR}")
clvet_cuda_names(statuses "CUDA_SUCCESS|CUDA_ERROR_[A-Z0-9_]+")
clvet_cuda_names(attributes "CU_DEVICE_ATTRIBUTE_[A-Z0-9_]+")

if(EXISTS "${CUDA_INCLUDE_DIR}/cublas_v2.h")
  set(CLVET_HAVE_CUBLAS ON)
endif()
find_path(CUDNN_INCLUDE_DIR cudnn_version.h HINTS "${CUDA_INCLUDE_DIR}" ENV CUDNN_ROOT
          PATH_SUFFIXES include)
if(EXISTS "${CUDNN_INCLUDE_DIR}/cudnn_version.h")
  clvet_macro_value(cudnn_major "${CUDNN_INCLUDE_DIR}/cudnn_version.h" CUDNN_MAJOR)
  if(cudnn_major MATCHES "^[89]$")
    set(CLVET_HAVE_CUDNN ON)
    target_include_directories(clvet_cuda_headers SYSTEM INTERFACE "${CUDNN_INCLUDE_DIR}")
    target_compile_definitions(clvet_cuda_headers INTERFACE CLVET_CUDNN_MAJOR=${cudnn_major})
  endif()
endif()
message(STATUS "CUDA probe: headers ${cuda_version} in ${CUDA_INCLUDE_DIR}; "
               "cuBLAS ${CLVET_HAVE_CUBLAS}, cuDNN ${CLVET_HAVE_CUDNN}")
