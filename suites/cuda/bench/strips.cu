// The strips of suites/measure/image_strips.hpp, written through a surface and read as a texture.
__device__ unsigned term(unsigned index, int channel) { return SCRAMBLE(index) >> 8 * channel & 63; }

__device__ unsigned half_of(int whole) {
  unsigned short bits;
  asm("cvt.rn.f16.s32 %0, %1;" : "=h"(bits) : "r"(whole));
  return bits;
}

#define WRITE_STRIPS(name, pixel)                                                \
  extern "C" __global__ void name(cudaSurfaceObject_t surface, unsigned stamp) { \
    const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;                    \
    const unsigned strip = blockIdx.y;                                           \
    for (int row = 0; row < STRIP_ROWS; ++row) {                                 \
      unsigned v[4];                                                             \
      for (int c = 0; c < 4; ++c) v[c] = term(x, c) + term(strip + stamp, c) + row; \
      surf2Dwrite(pixel, surface, x * sizeof(pixel), strip * STRIP_ROWS + row);  \
    }                                                                            \
  }
// Named by the channels, and the bytes of each.
WRITE_STRIPS(write_strips_4x1, make_uchar4(v[0], v[1], v[2], v[3]))
WRITE_STRIPS(write_strips_4x2, make_uint2(half_of(v[0]) | half_of(v[1]) << 16,
                                          half_of(v[2]) | half_of(v[3]) << 16))
WRITE_STRIPS(write_strips_4x4, make_float4(v[0], v[1], v[2], v[3]))
WRITE_STRIPS(write_strips_1x4, static_cast<float>(v[0]))

__device__ unsigned whole_of(float sum, float per_unit) { return sum * per_unit + 0.5f; }

extern "C" __global__ void read_strips(cudaTextureObject_t texture, float per_unit, uint4 weights,
                                       unsigned* ledger) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned strip = blockIdx.y;
  float4 sum = make_float4(0, 0, 0, 0);
#pragma unroll
  for (int row = 0; row < STRIP_ROWS; ++row) {
    const float4 pixel = tex2D<float4>(texture, x + 0.5f, strip * STRIP_ROWS + row + 0.5f);
    sum = make_float4(sum.x + pixel.x, sum.y + pixel.y, sum.z + pixel.z, sum.w + pixel.w);
  }
  const unsigned weighed =
      whole_of(sum.x, per_unit) * weights.x + whole_of(sum.y, per_unit) * weights.y +
      whole_of(sum.z, per_unit) * weights.z + whole_of(sum.w, per_unit) * weights.w;
  atomicAdd(ledger + (x + strip * gridDim.x * blockDim.x) % LEDGER_ENTRIES,
            weighed * (SCRAMBLE(x) | 1u));
}
