// The stand-in's GPUs and their context.
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "tests/stand_in_cuda/driver/state.hpp"

namespace stand_in {
namespace {

std::atomic<CUresult> sticky = CUDA_SUCCESS;
std::atomic<bool> initialized = false;
thread_local CUcontext current = nullptr;

/// As CUDA does, it takes the list up to the first entry that names no GPU.
int visible_devices() {
  const auto all = static_cast<int>(setting("devices", 1));
  const char* list = std::getenv("CUDA_VISIBLE_DEVICES");
  if (list == nullptr) return all;
  int count = 0;
  for (char* end = nullptr;; list = end + 1) {
    const long index = std::strtol(list, &end, 10);
    if (end == list || index < 0 || index >= all) return count;
    ++count;
    if (*end != ',') return count;
  }
}

CUresult device_status(CUdevice device) {
  if (!initialized) return CUDA_ERROR_NOT_INITIALIZED;
  return device >= 0 && device < visible_devices() ? CUDA_SUCCESS : CUDA_ERROR_INVALID_DEVICE;
}

}  // namespace

void poison(CUresult status) { sticky = status; }

CUresult context_status() {
  return current == nullptr ? CUDA_ERROR_INVALID_CONTEXT : sticky.load();
}

int attribute(CUdevice_attribute which) {
  for (const Line& line : lines_of("attribute")) {
    if (std::stoi(line[1]) == which) return std::stoi(line.at(2));
  }
  // The limits of an H100, with one multiprocessor.
  static const std::map<CUdevice_attribute, int> values{
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 64},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 2147483647},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 65535},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 65535},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 49152},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 232448},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
      {CU_DEVICE_ATTRIBUTE_MAX_PITCH, 2147483647},
      {CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 1980000},
      {CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 2619000},
      {CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 5120},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 65536},
      {CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT, 512},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH, 131072},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT, 65536},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH, 131072},
      {CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT, 65536},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 1},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048},
      {CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, 1},
      {CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING, 1},
      {CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 1},
      {CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 1},
      {CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 0x65},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
  };
  const auto found = values.find(which);
  return found == values.end() ? 0 : found->second;
}

}  // namespace stand_in

using namespace stand_in;

#define STAND_IN_DEVICE_CALL(device) \
  STAND_IN_ENTER(CUresult);          \
  if (const CUresult state = device_status(device)) return state

CUresult cuInit(unsigned flags) {
  STAND_IN_ENTER(CUresult);
  if (flags != 0) return CUDA_ERROR_INVALID_VALUE;
  if (visible_devices() == 0) return CUDA_ERROR_NO_DEVICE;
  initialized = true;
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  STAND_IN_ENTER(CUresult);
  *version = static_cast<int>(setting("driver-version", 13000));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  STAND_IN_DEVICE_CALL(0);
  *count = visible_devices();
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  STAND_IN_DEVICE_CALL(ordinal);
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  STAND_IN_DEVICE_CALL(device);
  std::snprintf(name, static_cast<std::size_t>(size), "%s",
                setting("name", "Stand-in GPU").c_str());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid* uuid, CUdevice device) {
  STAND_IN_DEVICE_CALL(device);
  for (int i = 0; i < 16; ++i) uuid->bytes[i] = static_cast<char>(0xa1 + i + device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetPCIBusId(char* text, int size, CUdevice device) {
  STAND_IN_DEVICE_CALL(device);
  std::snprintf(text, static_cast<std::size_t>(size), "0000:%02X:00.0",
                static_cast<unsigned>(attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID) + device));
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute which, CUdevice device) {
  STAND_IN_DEVICE_CALL(device);
  if (which > setting("last-attribute", 1000)) return CUDA_ERROR_INVALID_VALUE;
  *value = attribute(which);
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(std::size_t* bytes, CUdevice device) {
  STAND_IN_DEVICE_CALL(device);
  *bytes = static_cast<std::size_t>(setting("memory", 256 << 20));
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  STAND_IN_DEVICE_CALL(device);
  *context = reinterpret_cast<CUcontext>(&sticky);
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  STAND_IN_DEVICE_CALL(device);
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  STAND_IN_DEVICE_CALL(0);
  current = context;
  return CUDA_SUCCESS;
}

/// NVIDIA's NVRTC asks the driver for its cache through this.
CUresult cuGetExportTable(const void** /*table*/, const CUuuid* /*id*/) {
  return CUDA_ERROR_NOT_SUPPORTED;
}
