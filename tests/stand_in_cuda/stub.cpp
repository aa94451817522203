// Like the toolkit's stub, which is only for linking.
#include <cuda.h>

CUresult cuInit(unsigned /*flags*/) { return CUDA_ERROR_STUB_LIBRARY; }
CUresult cuDriverGetVersion(int* /*version*/) { return CUDA_ERROR_STUB_LIBRARY; }
