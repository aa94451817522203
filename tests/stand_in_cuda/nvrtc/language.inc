// The part of CUDA C++ that clvet's kernels use, for the host's compiler. Threads change only at a
// barrier or a warp's exchange, so plain code is atomic.
#include "tests/stand_in_cuda/machine.hpp"

static stand_in::Machine* machine;

#define __global__
#define __device__
#define __constant__
#define __shared__ static
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define threadIdx (machine->thread)
#define blockIdx (machine->block)
#define blockDim (machine->block_size)
#define gridDim (machine->grid_size)
constexpr int warpSize = 32;

/// The one name under which a kernel can declare its dynamic shared memory.
extern "C" {
unsigned dynamic_shared[65536];
}

#define VECTORS(name, T)                                        \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };            \
  struct alignas(4 * sizeof(T)) name##4 { T x, y, z, w; };      \
  inline name##2 make_##name##2(T x, T y) { return {x, y}; }    \
  inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
VECTORS(uchar, unsigned char)
VECTORS(int, int)
VECTORS(uint, unsigned)
VECTORS(float, float)

template <typename To, typename From>
To bits_as(const From& from) {
  To to{};
  __builtin_memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}
inline unsigned __float_as_uint(float x) { return bits_as<unsigned>(x); }
inline float __uint_as_float(unsigned x) { return bits_as<float>(x); }
inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fsub_rn(float a, float b) { return a - b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline int __popc(unsigned x) { return __builtin_popcount(x); }

inline void __syncthreads() { machine->barrier(); }

#define ATOMIC(name, result)                 \
  template <typename T, typename V>          \
  T atomic##name(T* at, V given) {           \
    const T old = *at;                       \
    const T value = given;                   \
    *at = result;                            \
    return old;                              \
  }
ATOMIC(Add, old + value)
ATOMIC(Sub, old - value)
ATOMIC(Exch, value)
ATOMIC(Min, value < old ? value : old)
ATOMIC(Max, value > old ? value : old)
ATOMIC(And, old & value)
ATOMIC(Or, old | value)
ATOMIC(Xor, old ^ value)
ATOMIC(Inc, old >= value ? 0 : old + 1)
ATOMIC(Dec, old == 0 || old > value ? value : old - 1)
template <typename T>
T atomicCAS(T* at, T compare, T value) {
  const T old = *at;
  if (old == compare) *at = value;
  return old;
}

inline int lane_id() { return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32; }
template <typename T>
T from_lane(T value, int lane) {
  unsigned long long lanes[32];
  machine->exchange(bits_as<unsigned long long>(value), lanes);
  return bits_as<T>(lanes[lane]);
}
template <typename T>
T __shfl_sync(unsigned, T value, int lane, int width = 32) {
  return from_lane(value, lane_id() / width * width + (lane & (width - 1)));
}
template <typename T>
T __shfl_up_sync(unsigned, T value, int delta, int width = 32) {
  return from_lane(value, lane_id() - (lane_id() % width >= delta ? delta : 0));
}
template <typename T>
T __shfl_down_sync(unsigned, T value, int delta, int width = 32) {
  return from_lane(value, lane_id() + (lane_id() % width + delta < width ? delta : 0));
}
template <typename T>
T __shfl_xor_sync(unsigned, T value, int mask, int width = 32) {
  const int other = lane_id() ^ mask;
  return from_lane(value, other / width <= lane_id() / width ? other : lane_id());
}
inline unsigned __ballot_sync(unsigned, int vote) {
  unsigned long long lanes[32];
  machine->exchange(vote != 0, lanes);
  unsigned votes = 0;
  for (int lane = 0; lane < 32; ++lane) votes |= static_cast<unsigned>(lanes[lane]) << lane;
  return votes;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) == mask; }

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
template <typename T>
T tex3D(cudaTextureObject_t texture, float x, float y, float z) {
  const float at[3] = {x, y, z};
  uint4 words;
  machine->sample(texture, at, &words);
  return bits_as<T>(words);
}
template <typename T>
T tex2D(cudaTextureObject_t texture, float x, float y) { return tex3D<T>(texture, x, y, 0); }
template <typename T>
T tex1D(cudaTextureObject_t texture, float x) { return tex3D<T>(texture, x, 0, 0); }
template <typename T>
void surf2Dwrite(T value, cudaSurfaceObject_t surface, int byte, int y) {
  __builtin_memcpy(machine->surface_address(surface, byte, y), &value, sizeof value);
}
template <typename T>
T surf2Dread(cudaSurfaceObject_t surface, int byte, int y) {
  T value;
  __builtin_memcpy(&value, machine->surface_address(surface, byte, y), sizeof value);
  return value;
}

// An `asm` of one instruction becomes a call of the function that is named after it.
struct Halves {
  _Float16 low, high;
};
inline void fma_rn_f16x2(unsigned& result, unsigned a, unsigned b, unsigned c) {
  const Halves x = bits_as<Halves>(a), y = bits_as<Halves>(b), z = bits_as<Halves>(c);
  result = bits_as<unsigned>(Halves{_Float16(double(x.low) * y.low + z.low),
                                    _Float16(double(x.high) * y.high + z.high)});
}
inline void cvt_rn_f16_s32(unsigned short& result, int x) {
  result = bits_as<unsigned short>(_Float16(x));
}
inline void cvt_rzi_s32_f16(int& result, unsigned short x) { result = bits_as<_Float16>(x); }

template <auto Kernel>
struct Exported;
template <typename... P, void (*Kernel)(P...)>
struct Exported<Kernel> {
  static constexpr unsigned sizes[] = {sizeof(P)..., 0};
  template <typename T>
  static T take(void**& arguments) {
    T value;
    __builtin_memcpy(&value, *arguments++, sizeof value);
    return value;
  }
  /// Braces take their values from left to right.
  struct Call {
    Call(P... values) { Kernel(values...); }
  };
  static void run(stand_in::Machine* given, void** arguments) {
    machine = given;
    Call{take<P>(arguments)...};
  }
};
#define EXPORT(name)                                                                   \
  extern "C" {                                                                         \
  stand_in::HostKernel kernel_##name = {Exported<name>::sizes, Exported<name>::run};   \
  }
