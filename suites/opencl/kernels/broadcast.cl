// sums[i,j,k] = a[i,j] + b[i,j] + c[i,j,k], and d[k] is the mean of that over i and j.
// One group does it all. Work-items past the data only take part in the barrier, and in a group
// that is smaller than the data each takes several places.
#define ROWS 8
#define COLUMNS 4
#define LAYERS 10

// == mean_of_sums
kernel void mean_of_sums(global const float* a, global const float* b, global const float* c,
                         global float* sums, global float* d, local float* shared_sums) {
  for (size_t i = get_global_id(0); i < ROWS; i += get_global_size(0)) {
    for (size_t j = get_global_id(1); j < COLUMNS; j += get_global_size(1)) {
      for (size_t k = get_global_id(2); k < LAYERS; k += get_global_size(2)) {
        size_t cell = i * COLUMNS + j;
        size_t place = cell * LAYERS + k;
        sums[place] = shared_sums[place] = a[cell] + b[cell] + c[place];
      }
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0 || get_local_id(1) != 0) return;
  for (size_t k = get_local_id(2); k < LAYERS; k += get_local_size(2)) {
    float total = 0.0f;
    for (size_t cell = 0; cell < ROWS * COLUMNS; ++cell) total += shared_sums[cell * LAYERS + k];
    d[k] = total * 0x1p-5f;  // Unlike a division by 32, this is exact on every device.
  }
}
