// Fixed point, so that there is one right picture on every device, whatever its rounding.
kernel void mandelbrot(global uint* counts, int left, int top, int pixel, uint limit, uint stamp) {
  const int real = left + pixel * (int)get_global_id(0);
  const int imaginary = top + pixel * (int)get_global_id(1);
  int x = 0;
  int y = 0;
  uint count = 0;
  while (count < limit && x * x + y * y <= 4 << (2 * FRACTION_BITS)) {
    const int next_x = ((x * x - y * y) >> FRACTION_BITS) + real;
    y = ((x * y) >> (FRACTION_BITS - 1)) + imaginary;
    x = next_x;
    ++count;
  }
  counts[get_global_id(1) * get_global_size(0) + get_global_id(0)] = count + stamp;
}
