// Every thread applies one operation to a cell, and keeps the value that it replaced. In global
// memory the whole grid shares one cell; in shared memory each block has its own.
#define ATOMIC(name, T, operation)                                                     \
  __device__ T name(T* cell, T value) { return operation; }                            \
  extern "C" __global__ void name##_global(T* cells, const T* values, T* olds) {       \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                          \
    olds[i] = name(cells, values[i]);                                                  \
  }                                                                                    \
  extern "C" __global__ void name##_shared(T* cells, const T* values, T* olds) {       \
    __shared__ T cell;                                                                 \
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                          \
    if (threadIdx.x == 0) cell = cells[blockIdx.x];                                    \
    __syncthreads();                                                                   \
    olds[i] = name(&cell, values[i]);                                                  \
    __syncthreads();                                                                   \
    if (threadIdx.x == 0) cells[blockIdx.x] = cell;                                    \
  }

// The first guess is nearly always wrong, so both outcomes of the comparison are met. Each later
// miss means that another thread has swapped, so only a faulty swap runs out of tries.
template <typename T>
__device__ T add_by_swapping(T* cell, T value) {
  T guess = 0;
  for (unsigned left = gridDim.x * blockDim.x + 1; left != 0; --left) {
    const T old = atomicCAS(cell, guess, guess + value);
    if (old == guess) break;
    guess = old;
  }
  return guess;
}

typedef unsigned long long u64;

ATOMIC(add_u32, unsigned, atomicAdd(cell, value))
ATOMIC(add_u64, u64, atomicAdd(cell, value))
ATOMIC(add_f32, float, atomicAdd(cell, value))
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
ATOMIC(add_f64, double, atomicAdd(cell, value))
#endif
ATOMIC(sub_u32, unsigned, atomicSub(cell, value))
ATOMIC(exch_u32, unsigned, atomicExch(cell, value))
ATOMIC(exch_u64, u64, atomicExch(cell, value))
ATOMIC(min_i32, int, atomicMin(cell, value))
ATOMIC(min_u32, unsigned, atomicMin(cell, value))
ATOMIC(max_i32, int, atomicMax(cell, value))
ATOMIC(max_u32, unsigned, atomicMax(cell, value))
ATOMIC(inc_u32, unsigned, atomicInc(cell, value))
ATOMIC(dec_u32, unsigned, atomicDec(cell, value))
ATOMIC(and_u32, unsigned, atomicAnd(cell, value))
ATOMIC(or_u32, unsigned, atomicOr(cell, value))
ATOMIC(xor_u32, unsigned, atomicXor(cell, value))
ATOMIC(cas_u32, unsigned, add_by_swapping(cell, value))
ATOMIC(cas_u64, u64, add_by_swapping(cell, value))
