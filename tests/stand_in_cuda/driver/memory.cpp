// Allocation, copies and fills, with the checks that cuda.h documents for each.
#include <sys/mman.h>

#include <cstring>
#include <map>
#include <mutex>

#include "tests/stand_in_cuda/driver/state.hpp"

namespace stand_in {
namespace {

enum class Kind { device, pinned, registered };
struct Allocation {
  std::size_t size;
  Kind kind;
};

std::recursive_mutex mutex;
std::map<CUdeviceptr, Allocation>& allocations = *new std::map<CUdeviceptr, Allocation>;
std::size_t used = 0;

CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }
std::size_t total_bytes() { return static_cast<std::size_t>(setting("memory", 256 << 20)); }

const std::pair<const CUdeviceptr, Allocation>* holder(CUdeviceptr start, std::size_t size) {
  const std::lock_guard lock(mutex);
  auto found = allocations.upper_bound(start);
  if (found == allocations.begin()) return nullptr;
  --found;
  return start + size <= found->first + found->second.size ? &*found : nullptr;
}

CUresult allocate(CUdeviceptr* address, std::size_t size, Kind kind) {
  const std::lock_guard lock(mutex);
  if (size == 0) return CUDA_ERROR_INVALID_VALUE;
  if (kind == Kind::device && size > total_bytes() - used) return CUDA_ERROR_OUT_OF_MEMORY;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
  // New memory holds nothing in particular.
  std::memset(memory, 0xcd, std::min<std::size_t>(size, 1 << 20));
  *address = address_of(memory);
  allocations[*address] = {size, kind};
  used += kind == Kind::device ? size : 0;
  return CUDA_SUCCESS;
}

CUresult release(CUdeviceptr address, Kind kind) {
  const std::lock_guard lock(mutex);
  const auto found = allocations.find(address);
  if (found == allocations.end() || found->second.kind != kind) return CUDA_ERROR_INVALID_VALUE;
  if (kind != Kind::registered) munmap(at(address), found->second.size);
  used -= kind == Kind::device ? found->second.size : 0;
  allocations.erase(found);
  return CUDA_SUCCESS;
}

/// `device` is whichever end must be memory that CUDA knows.
CUresult copy(CUstream stream, void* to, const void* from, std::size_t size, CUdeviceptr device) {
  if (holder(device, size) == nullptr) return CUDA_ERROR_INVALID_VALUE;
  if (has_bug("copies-drop-odd-tails")) size -= size % 4;
  enqueue(stream, [=] { std::memmove(to, from, size); });
  return CUDA_SUCCESS;
}

template <typename T>
CUresult fill(CUstream stream, CUdeviceptr start, std::size_t pitch, T value, std::size_t width,
              std::size_t height) {
  if (start % sizeof(T) != 0 || pitch % sizeof(T) != 0 || pitch < width * sizeof(T) ||
      holder(start, (height - 1) * pitch + width * sizeof(T)) == nullptr) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  if (has_bug("fills-overrun")) ++width;
  enqueue(stream, [=] {
    for (std::size_t y = 0; y < height; ++y) std::fill_n(at<T>(start + y * pitch), width, value);
  });
  return CUDA_SUCCESS;
}

/// One end of a copy of a box.
struct End {
  CUmemorytype type;
  const void* host;
  CUdeviceptr device;
  CUarray array;
  std::size_t x, y, z, pitch, height;

  /// Makes `device` the address of the box's first byte.
  bool locate(const CUDA_MEMCPY3D& box) {
    if (type == CU_MEMORYTYPE_ARRAY) {
      device = address_of(array->bytes.data());
      pitch = array->row_size();
      height = array->rows();
      const std::size_t element = pitch / array->descriptor.Width;
      if (z + box.Depth > array->slices() || y + box.Height > height || x % element != 0 ||
          box.WidthInBytes % element != 0) {
        return false;
      }
    }
    if (type == CU_MEMORYTYPE_HOST) device = address_of(host);
    if (pitch < x + box.WidthInBytes || (box.Depth > 1 && height < y + box.Height)) return false;
    if (has_bug("boxes-ignore-origin")) y = 0;
    device += (z * height + y) * pitch + x;
    const std::size_t size = ((box.Depth - 1) * height + box.Height - 1) * pitch + box.WidthInBytes;
    return type != CU_MEMORYTYPE_DEVICE || holder(device, size) != nullptr;
  }
  std::uint8_t* row(std::size_t row_index, std::size_t slice) const {
    return at(device + (slice * height + row_index) * pitch);
  }
};

CUresult copy_box(const CUDA_MEMCPY3D& box, CUstream stream) {
  End from{box.srcMemoryType, box.srcHost, box.srcDevice, box.srcArray, box.srcXInBytes,
           box.srcY,          box.srcZ,    box.srcPitch,  box.srcHeight};
  End to{box.dstMemoryType, box.dstHost, box.dstDevice, box.dstArray, box.dstXInBytes,
         box.dstY,          box.dstZ,    box.dstPitch,  box.dstHeight};
  if (box.Height == 0 || box.Depth == 0 || !from.locate(box) || !to.locate(box)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  enqueue(stream, [=] {
    for (std::size_t z = 0; z < box.Depth; ++z) {
      for (std::size_t y = 0; y < box.Height; ++y) {
        std::memmove(to.row(y, z), from.row(y, z), box.WidthInBytes);
      }
    }
  });
  return CUDA_SUCCESS;
}

}  // namespace

bool on_device(const void* start, std::size_t size) {
  return holder(address_of(start), size) != nullptr;
}

void adopt_memory(void* start, std::size_t size) {
  const std::lock_guard lock(mutex);
  allocations[address_of(start)] = {size, Kind::registered};
}

}  // namespace stand_in

using namespace stand_in;

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  STAND_IN_CONTEXT_CALL();
  *total = total_bytes();
  *free = *total - used;
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t size) {
  STAND_IN_CONTEXT_CALL();
  return allocate(address, size, Kind::device);
}

CUresult cuMemAllocManaged(CUdeviceptr* address, std::size_t size, unsigned flags) {
  STAND_IN_CONTEXT_CALL();
  return flags == 0 ? CUDA_ERROR_INVALID_VALUE : allocate(address, size, Kind::device);
}

CUresult cuMemAllocAsync(CUdeviceptr* address, std::size_t size, CUstream /*stream*/) {
  STAND_IN_CONTEXT_CALL();
  return allocate(address, size, Kind::device);
}

CUresult cuMemAllocPitch(CUdeviceptr* address, std::size_t* pitch, std::size_t width,
                         std::size_t height, unsigned element) {
  STAND_IN_CONTEXT_CALL();
  if (element != 4 && element != 8 && element != 16) return CUDA_ERROR_INVALID_VALUE;
  *pitch = (width + 511) / 512 * 512;
  return allocate(address, *pitch * height, Kind::device);
}

CUresult cuMemFree(CUdeviceptr address) {
  STAND_IN_CONTEXT_CALL();
  finish_all();
  return release(address, Kind::device);
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  enqueue(stream, [address] { release(address, Kind::device); });
  return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr* base, std::size_t* size, CUdeviceptr address) {
  STAND_IN_CONTEXT_CALL();
  const auto* found = holder(address, 1);
  if (found == nullptr) return CUDA_ERROR_NOT_FOUND;
  *base = found->first;
  *size = found->second.size;
  return CUDA_SUCCESS;
}

CUresult cuMemHostAlloc(void** pointer, std::size_t size, unsigned /*flags*/) {
  STAND_IN_CONTEXT_CALL();
  CUdeviceptr address = 0;
  const CUresult status = allocate(&address, size, Kind::pinned);
  *pointer = at(address);
  return status;
}

CUresult cuMemFreeHost(void* pointer) {
  STAND_IN_CONTEXT_CALL();
  finish_all();
  return release(address_of(pointer), Kind::pinned);
}

CUresult cuMemHostRegister(void* pointer, std::size_t size, unsigned /*flags*/) {
  STAND_IN_CONTEXT_CALL();
  adopt_memory(pointer, size);
  return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void* pointer) {
  STAND_IN_CONTEXT_CALL();
  return release(address_of(pointer), Kind::registered);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned /*flags*/) {
  STAND_IN_CONTEXT_CALL();
  *address = address_of(pointer);
  return on_device(pointer, 1) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// The source is staged, and the call returns before the data has reached the device.
CUresult cuMemcpyHtoD(CUdeviceptr to, const void* from, std::size_t size) {
  STAND_IN_CONTEXT_CALL();
  if (holder(to, size) == nullptr) return CUDA_ERROR_INVALID_VALUE;
  enqueue(nullptr, [to, staged = std::string(static_cast<const char*>(from), size)] {
    std::memcpy(at(to), staged.data(), staged.size());
  });
  if (on_device(from, size)) finish(nullptr);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyDtoH(void* to, CUdeviceptr from, std::size_t size) {
  STAND_IN_CONTEXT_CALL();
  const CUresult status = copy(nullptr, to, at(from), size, from);
  finish(nullptr);
  return status;
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, std::size_t size) {
  STAND_IN_CONTEXT_CALL();
  return copy(nullptr, at(to), at(from), size, holder(to, size) != nullptr ? from : to);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void* from, std::size_t size, CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  return copy(stream, at(to), from, size, to);
}

CUresult cuMemcpyDtoHAsync(void* to, CUdeviceptr from, std::size_t size, CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  return copy(stream, to, at(from), size, from);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, std::size_t size, CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  return copy(stream, at(to), at(from), size, holder(to, size) != nullptr ? from : to);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* flat, CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  CUDA_MEMCPY3D box{};
#define STAND_IN_END(end)                      \
  box.end##MemoryType = flat->end##MemoryType; \
  box.end##Host = flat->end##Host;             \
  box.end##Device = flat->end##Device;         \
  box.end##Array = flat->end##Array;           \
  box.end##XInBytes = flat->end##XInBytes;     \
  box.end##Y = flat->end##Y;                   \
  box.end##Pitch = flat->end##Pitch
  STAND_IN_END(src);
  STAND_IN_END(dst);
  box.WidthInBytes = flat->WidthInBytes;
  box.Height = flat->Height;
  box.Depth = 1;
  return copy_box(box, stream);
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* box, CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  return copy_box(*box, stream);
}

#define STAND_IN_FILLS(bits, Type)                                                            \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, Type value, std::size_t count,              \
                                  CUstream stream) {                                          \
    STAND_IN_CONTEXT_CALL();                                                                  \
    return fill(stream, to, count * sizeof value, value, count, 1);                           \
  }                                                                                           \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, std::size_t pitch, Type value,            \
                                    std::size_t width, std::size_t height, CUstream stream) { \
    STAND_IN_CONTEXT_CALL();                                                                  \
    return fill(stream, to, pitch, value, width, height);                                     \
  }
STAND_IN_FILLS(8, unsigned char)
STAND_IN_FILLS(16, unsigned short)
STAND_IN_FILLS(32, unsigned)
