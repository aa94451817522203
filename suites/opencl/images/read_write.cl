// Replaces pixels, and reads each of them before and after.
kernel void NAME(replace_pixels)(uint count, read_write IMAGE image, global const int4* places,
                                 global const uint4* colours, global uint4* before,
                                 global uint4* after) {
  uint i = get_global_id(0);
  if (i >= count) return;
  before[i] = READ((image, places[i].AXES));
  WRITE(image, places[i].AXES, colours[i]);
  atomic_work_item_fence(CLK_IMAGE_MEM_FENCE, memory_order_acq_rel, memory_scope_work_item);
  after[i] = READ((image, places[i].AXES));
}
