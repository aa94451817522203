// Loads read from, and stores write to, a copy of the work-item's row in local or private memory.
// A row of halves is 128 bytes, which `uint8` aligns for the widest vector.
kernel void apply(uint form, global const uchar* inputs, uint input_row, global uchar* outputs,
                  uint output_row, uint first_row) {
#if IS_LOCAL
  local uint8 rooms[LARGEST_GROUP][4];
  local uchar* room = (local uchar*)rooms[get_local_id(0)];
#else
  uint8 own[4];
  private uchar* room = (private uchar*)own;
#endif
  size_t row = first_row + get_global_id(0);
  global const uchar* in = inputs + row * input_row;
  global uchar* out = outputs + row * output_row;
#if IS_LOAD
  for (uint i = 0; i < input_row; ++i) room[i] = in[i];
  evaluate(form, row % 3, output_row % 2, room, out);
#else
  for (uint i = 0; i < output_row; ++i) room[i] = out[i];
  evaluate(form, row % 3, output_row % 2, in, room);
  for (uint i = 0; i < output_row; ++i) out[i] = room[i];
#endif
}
