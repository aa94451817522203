#define FETCH(name, T, expression)                                                    \
  extern "C" __global__ void name(cudaTextureObject_t texture, const float4* places,  \
                                  T* out, unsigned count) {                           \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                         \
    if (i >= count) return;                                                           \
    const float4 at = places[i];                                                      \
    out[i] = expression;                                                              \
  }
FETCH(fetch_1d_float, float4, tex1D<float4>(texture, at.x))
FETCH(fetch_2d_float, float4, tex2D<float4>(texture, at.x, at.y))
FETCH(fetch_3d_float, float4, tex3D<float4>(texture, at.x, at.y, at.z))
FETCH(fetch_2d_signed, int4, tex2D<int4>(texture, at.x, at.y))
FETCH(fetch_2d_unsigned, uint4, tex2D<uint4>(texture, at.x, at.y))

// A block is a row. A surface's x is in bytes.
extern "C" __global__ void read_surface(cudaSurfaceObject_t surface, unsigned* words) {
  words[blockIdx.x * blockDim.x + threadIdx.x] =
      surf2Dread<unsigned>(surface, (int)threadIdx.x * 4, (int)blockIdx.x);
}

extern "C" __global__ void write_surface(cudaSurfaceObject_t surface, const unsigned* words) {
  surf2Dwrite(words[blockIdx.x * blockDim.x + threadIdx.x], surface, (int)threadIdx.x * 4,
              (int)blockIdx.x);
}
