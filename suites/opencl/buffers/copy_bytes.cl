// An offset comes as two halves, because an embedded device may have no 64-bit integers.
size_t joined(uint high, uint low) { return ((size_t)high << 16) + low; }

kernel void copy_bytes(global const uchar* from, uint from_high, uint from_low,
                       global uchar* to, uint to_high, uint to_low, uint size) {
  from += joined(from_high, from_low);
  to += joined(to_high, to_low);
  for (size_t i = get_global_id(0); i < size; i += get_global_size(0)) to[i] = from[i];
}
