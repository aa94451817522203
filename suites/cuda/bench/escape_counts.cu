// Fixed point, so that there is one right picture, and it is OpenCL's too.
extern "C" __global__ void mandelbrot(unsigned* counts, unsigned side, int left, int top, int pixel,
                                      unsigned limit, unsigned stamp) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= side * side) return;
  const int real = left + pixel * (int)(i % side);
  const int imaginary = top + pixel * (int)(i / side);
  int x = 0;
  int y = 0;
  unsigned count = 0;
  while (count < limit && x * x + y * y <= 4 << (2 * FRACTION_BITS)) {
    const int next_x = ((x * x - y * y) >> FRACTION_BITS) + real;
    y = ((x * y) >> (FRACTION_BITS - 1)) + imaginary;
    x = next_x;
    ++count;
  }
  counts[i] = count + stamp;
}
