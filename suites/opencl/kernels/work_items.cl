// Each work-item takes the next free record, whatever its ids, and writes twelve numbers there:
// its global ids, its group's size, and what one function gives for three dimensions, named first
// by literals and then by a variable. Each number is two words, since size_t may have 64 bits.
void put(global uint2* slot, size_t number) {
  *slot = (uint2)((uint)number, (uint)(number >> 16 >> 16));
}

kernel void run(volatile global uint* runs, global uint2* records, uint room, uint first,
                uint branch) {
  uint slot = atomic_inc(runs);
  if (slot >= room) return;
  global uint2* record = records + slot * 12;
  for (uint axis = 0; axis < 3; ++axis) {
    put(record + axis, get_global_id(axis));
    put(record + 3 + axis, get_local_size(axis));
  }
  global uint2* answers = record + 6;
  switch (branch) { BRANCHES }
}
