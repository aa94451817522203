// CUDA objects that release themselves.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "suites/cuda/calls/driver.hpp"

namespace clvet::cuda {

/// Owns an object of any library. It converts to the raw handle, so it can be passed to any call.
template <typename Owner, typename Raw, auto Destroy>
class Owned {
 public:
  Owned() = default;
  explicit Owned(const Owner& api, Raw raw = {}) : api_(&api), raw_(raw) {}
  Owned(Owned&& other) noexcept : api_(other.api_), raw_(std::exchange(other.raw_, Raw{})) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(api_, other.api_);
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~Owned() {
    if (raw_ != Raw{}) (api_->*Destroy).quietly(raw_);
  }

  operator Raw() const { return raw_; }
  Raw get() const { return raw_; }
  const Owner& api() const { return *api_; }
  /// For the call that makes the object.
  Raw* receive() { return &raw_; }
  Raw release() { return std::exchange(raw_, Raw{}); }

 private:
  const Owner* api_ = nullptr;
  Raw raw_{};
};

using Event = Owned<Driver, CUevent, &Driver::cuEventDestroy>;
using Array = Owned<Driver, CUarray, &Driver::cuArrayDestroy>;
using Texture = Owned<Driver, CUtexObject, &Driver::cuTexObjectDestroy>;
using Surface = Owned<Driver, CUsurfObject, &Driver::cuSurfObjectDestroy>;

class DeviceMemory : public Owned<Driver, CUdeviceptr, &Driver::cuMemFree> {
 public:
  using Owned::Owned;

  /// The address as cuBLAS and cuDNN take it. The host cannot follow it.
  template <typename T = void>
  T* as() const {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<T*>(static_cast<std::uintptr_t>(get()));
  }
};

/// Page-locked host memory.
class PinnedMemory : public Owned<Driver, void*, &Driver::cuMemFreeHost> {
 public:
  using Owned::Owned;

  template <typename T = std::uint8_t>
  std::span<T> first(std::size_t count) const {
    return {static_cast<T*>(get()), count};
  }
};

struct Extent {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  std::size_t count() const { return std::size_t{x} * y * z; }
};

struct Launch {
  Extent grid;
  Extent block;
  std::uint32_t shared_bytes = 0;
};

/// Enough blocks of this many threads for one thread an item.
Launch covering(std::size_t items, std::uint32_t block = 256);

class Stream : public Owned<Driver, CUstream, &Driver::cuStreamDestroy> {
 public:
  using Owned::Owned;

  void finish() const { api().cuStreamSynchronize(*this); }

  /// These two return when the copy is done, so any stream can follow them.
  void write_bytes(CUdeviceptr to, const void* from, std::size_t size) const;
  void read_bytes(void* to, CUdeviceptr from, std::size_t size) const;

  template <typename Values>
  void write(CUdeviceptr to, const Values& values) const {
    write_bytes(to, std::data(values), std::span(values).size_bytes());
  }
  template <typename T = std::uint8_t>
  std::vector<T> read(CUdeviceptr from, std::size_t count) const {
    std::vector<T> values(count);
    read_bytes(values.data(), from, count * sizeof(T));
    return values;
  }

  /// Takes handles, and values of exactly the types of the kernel's parameters.
  template <typename... T>
  void launch(CUfunction kernel, const Launch& shape, const T&... arguments) const {
    launch_values(kernel, shape, raw(arguments)...);
  }

 private:
  template <typename T>
  static auto raw(const T& value) {
    if constexpr (requires { value.get(); }) {
      return value.get();
    } else {
      static_assert(std::is_trivially_copyable_v<T>);
      return value;
    }
  }
  template <typename... T>
  void launch_values(CUfunction kernel, const Launch& shape, T... values) const {
    std::array<void*, sizeof...(T)> pointers{&values...};
    launch_with(kernel, shape, pointers.data());
  }
  void launch_with(CUfunction kernel, const Launch& shape, void** arguments) const;
};

class Module : public Owned<Driver, CUmodule, &Driver::cuModuleUnload> {
 public:
  using Owned::Owned;

  /// It lasts as long as the module.
  CUfunction kernel(const std::string& name) const;
};

/// Waits for the device as a scope ends. Declared after memory that commands use, it keeps a
/// failure from freeing that memory under them.
class FinishOnExit {
 public:
  explicit FinishOnExit(const Driver& api) : api_(api) {}
  FinishOnExit(const FinishOnExit&) = delete;
  FinishOnExit& operator=(const FinishOnExit&) = delete;
  ~FinishOnExit() { api_.cuCtxSynchronize.quietly(); }

 private:
  const Driver& api_;
};

}  // namespace clvet::cuda
