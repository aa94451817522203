// The strips of suites/measure/image_strips.hpp.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

uint4 terms(uint index) { return ((uint4)(SCRAMBLE(index)) >> (uint4)(0, 8, 16, 24)) & 63u; }

kernel void write_strips(write_only image2d_t image, float unit, uint stamp) {
  const uint x = get_global_id(0);
  const uint strip = get_global_id(1);
  const float4 top = convert_float4(terms(x) + terms(strip + stamp));
#pragma unroll
  for (int row = 0; row < STRIP_ROWS; ++row) {
    write_imagef(image, (int2)(x, strip * STRIP_ROWS + row), (top + row) * unit);
  }
}

kernel void read_strips(read_only image2d_t image, float per_unit, uint4 weights,
                        global uint* ledger) {
  const uint x = get_global_id(0);
  const uint strip = get_global_id(1);
  float4 sum = 0;
#pragma unroll
  for (int row = 0; row < STRIP_ROWS; ++row) {
    sum += read_imagef(image, nearest, (int2)(x, strip * STRIP_ROWS + row));
  }
  const uint4 weighed = convert_uint4(sum * per_unit + 0.5f) * weights;
  atomic_add(ledger + (x + strip * (uint)get_global_size(0)) % LEDGER_ENTRIES,
             (weighed.x + weighed.y + weighed.z + weighed.w) * (SCRAMBLE(x) | 1u));
}
