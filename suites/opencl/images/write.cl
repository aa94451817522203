kernel void NAME(write_pixels)(uint count, write_only IMAGE image, global const int4* places,
                               global const uint4* colours) {
  uint i = get_global_id(0);
  if (i < count) WRITE(image, places[i].AXES, colours[i]);
}
