// FACTOR comes from the compiler's options.
__constant__ unsigned terms[4];
__device__ unsigned launches;

struct Mixed {
  unsigned char small;
  double large;
  short pair[2];
};

extern "C" __global__ void scale(unsigned* words, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) words[i] *= FACTOR;
}

extern "C" __global__ void use_globals(unsigned* words) {
  words[threadIdx.x] = terms[threadIdx.x];
  if (threadIdx.x == 0) launches += 1;
}

// Each parameter needs another alignment than the one before it.
extern "C" __global__ void echo(signed char a, long long b, short c, float d, Mixed e, double* out) {
  out[0] = a;
  out[1] = (double)b;
  out[2] = c;
  out[3] = d;
  out[4] = e.small;
  out[5] = e.large;
  out[6] = e.pair[0];
  out[7] = e.pair[1];
}
