// A layer that passes every call on, and prints when a loader starts it.
#include <cstdio>
#include <cstring>

#include "suites/opencl/calls/cl.hpp"

#include <CL/cl_icd.h>

extern "C" cl_int CL_API_CALL clGetLayerInfo(cl_uint, std::size_t, void* value, std::size_t*) {
  constexpr cl_uint version = 100;
  std::memcpy(value, &version, sizeof version);
  return CL_SUCCESS;
}

extern "C" cl_int CL_API_CALL clInitLayer(cl_uint room, const cl_icd_dispatch* target,
                                          cl_uint* count, const cl_icd_dispatch** own) {
  std::puts("the layer starts");
  *count = room;
  *own = target;
  return CL_SUCCESS;
}
