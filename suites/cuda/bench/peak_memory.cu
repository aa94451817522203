// Each kernel on global memory walks `count` vectors of 16 bytes with the whole grid.
#define EACH_VECTOR(i)                                                       \
  for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; \
       i += gridDim.x * blockDim.x)

extern "C" __global__ void write_words(uint4* to, unsigned count, unsigned first, unsigned step) {
  EACH_VECTOR(i) {
    const unsigned word = first + 4 * i * step;
    to[i] = make_uint4(word, word + step, word + 2 * step, word + 3 * step);
  }
}

extern "C" __global__ void read_words(const uint4* __restrict__ from, unsigned count,
                                      unsigned* __restrict__ sums) {
  unsigned sum = 0;
#pragma unroll 4
  EACH_VECTOR(i) {
    const uint4 words = from[i];
    sum += words.x + words.y + words.z + words.w;
  }
  sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

extern "C" __global__ void copy_words(uint4* __restrict__ to, const uint4* __restrict__ from,
                                      unsigned count) {
#pragma unroll 4
  EACH_VECTOR(i) to[i] = from[i];
}

// With an odd stride, each of 256 threads reads the whole tile in every pass.
extern "C" __global__ void read_shared(const uint4* from, unsigned stride, unsigned passes,
                                       unsigned* sums) {
  __shared__ uint4 tile[256];
  tile[threadIdx.x] = from[threadIdx.x];
  __syncthreads();
  unsigned at = threadIdx.x;
  unsigned sum = 0;
#pragma unroll 16
  for (unsigned left = 256 * passes; left != 0; --left) {
    const uint4 words = tile[at % 256];
    sum += words.x + words.y + words.z + words.w;
    at += stride;
  }
  sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

extern "C" __global__ void tick(unsigned* ticks) { *ticks += 1; }
