// Each thread adds its twelve built-in values to the place that they give, so two threads with the
// same indices show as well as none.
extern "C" __global__ void locate(unsigned* out) {
  const unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  const unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const unsigned values[12] = {threadIdx.x, threadIdx.y, threadIdx.z, blockIdx.x,
                               blockIdx.y,  blockIdx.z,  blockDim.x,  blockDim.y,
                               blockDim.z,  gridDim.x,   gridDim.y,   gridDim.z};
  unsigned* mine = out + 12 * (block * blockDim.x * blockDim.y * blockDim.z + thread);
  for (int i = 0; i < 12; ++i) atomicAdd(mine + i, values[i]);
}

// sums[i,j,k] = a[i,j] + b[i,j] + c[i,j,k], and d[k] is the mean of that over i and j. The block is
// larger than the data, and threads past it only take part in the barrier.
#define ROWS 8
#define COLUMNS 4
#define LAYERS 10
extern "C" __global__ void __launch_bounds__(1000)
    mean_of_sums(const float* a, const float* b, const float* c, float* sums, float* d) {
  __shared__ float kept[ROWS * COLUMNS * LAYERS];
  const unsigned i = threadIdx.x, j = threadIdx.y, k = threadIdx.z;
  if (i < ROWS && j < COLUMNS && k < LAYERS) {
    const unsigned cell = i * COLUMNS + j;
    const unsigned place = cell * LAYERS + k;
    sums[place] = kept[place] = a[cell] + b[cell] + c[place];
  }
  __syncthreads();
  if (i == 0 && j == 0 && k < LAYERS) {
    float total = 0.0f;
    for (unsigned cell = 0; cell < ROWS * COLUMNS; ++cell) total += kept[cell * LAYERS + k];
    d[k] = total * 0.03125f;
  }
}

__device__ void reverse_through(unsigned* tile, unsigned* words, unsigned count) {
  unsigned* mine = words + blockIdx.x * count;
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) tile[i] = mine[i];
  __syncthreads();
  for (unsigned i = threadIdx.x; i < count; i += blockDim.x) mine[i] = tile[count - 1 - i];
}

extern "C" __global__ void reverse_static(unsigned* words, unsigned count) {
  __shared__ unsigned tile[1024];
  reverse_through(tile, words, count);
}

extern __shared__ unsigned dynamic_shared[];
extern "C" __global__ void reverse_dynamic(unsigned* words, unsigned count) {
  reverse_through(dynamic_shared, words, count);
}

extern "C" __global__ void sum_by_halves(const unsigned* words, unsigned* sums) {
  __shared__ unsigned partial[256];
  partial[threadIdx.x] = words[blockIdx.x * 256 + threadIdx.x];
  for (unsigned half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = partial[0];
}

// Every lane of every warp takes part.
#define WARP(name, expression)                                                       \
  extern "C" __global__ void name(unsigned* words, int operand, int width) {         \
    const unsigned all = 0xffffffffu;                                                \
    const unsigned value = words[blockIdx.x * blockDim.x + threadIdx.x];             \
    words[blockIdx.x * blockDim.x + threadIdx.x] = expression;                       \
  }
WARP(warp_index, __shfl_sync(all, value, operand, width))
WARP(warp_up, __shfl_up_sync(all, value, operand, width))
WARP(warp_down, __shfl_down_sync(all, value, operand, width))
WARP(warp_xor, __shfl_xor_sync(all, value, operand, width))
WARP(warp_ballot, __ballot_sync(all, value >> operand & 1))
WARP(warp_any, __any_sync(all, value >> operand & 1) != 0)
WARP(warp_all, __all_sync(all, value >> operand & 1) != 0)
