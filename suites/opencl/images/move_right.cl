// Moves each of four images one pixel to the right, into an image of its own.
kernel void NAME(move_right)(uint count, sampler_t even, sampler_t odd, read_only IMAGE from0,
                             write_only IMAGE to0, read_only IMAGE from1, write_only IMAGE to1,
                             read_only IMAGE from2, write_only IMAGE to2, read_only IMAGE from3,
                             write_only IMAGE to3) {
  int i = get_global_id(0);
  if (i >= (int)count) return;
  int2 place = (int2)(i % get_image_width(to0), i / get_image_width(to0));
  int2 left = place - (int2)(1, 0);
  WRITE(to0, place, READ((from0, even, left)));
  WRITE(to1, place, READ((from1, odd, left)));
  WRITE(to2, place, READ((from2, even, left)));
  WRITE(to3, place, READ((from3, odd, left)));
}
