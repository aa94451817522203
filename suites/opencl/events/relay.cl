// Copies `count` words, after as much idle work as the host asks for.
kernel void relay(global const uint* from, global uint* to, uint count, uint rounds) {
  uint noise = (uint)get_global_id(0) + 1;
  for (uint i = 0; i < rounds; ++i) {
    noise ^= noise << 13;
    noise ^= noise >> 17;
    noise ^= noise << 5;
  }
  // A xorshift never reaches zero, but no compiler knows that, so the loop stays.
  if (noise == 0) to[0] = 0;
  for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) to[i] = from[i];
}
