// == count_runs
kernel void count_runs(global uint* out) {
  out[get_global_id(0)] += get_work_dim() + 10 * get_global_size(0) + 100 * get_local_size(0);
}

// == required_group
kernel __attribute__((reqd_work_group_size(3, 2, 1))) void required_group(global uint* out) {
  out[get_global_id(1) * get_global_size(0) + get_global_id(0)] +=
      1000 * get_local_size(0) + 100 * get_local_size(1) + 10 * get_local_id(0) + get_local_id(1);
}

// == calls_kernel
kernel void called_kernel(global uint* out, uint step) { out[get_global_id(0)] += step; }
kernel void calls_kernel(global uint* out) {
  called_kernel(out, 5);
  called_kernel(out, get_global_id(0));
}
