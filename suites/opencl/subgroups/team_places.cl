// Where a work-item is. A group has a stretch of `stride` slots, whatever its own size.
uint slot_in_group(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}
uint first_slot(uint stride) {
  return stride * ((get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) +
                   get_group_id(0));
}

// The members of Place in teams.hpp.
void note_place(global uint* places, uint slot) {
#if SUB_GROUPS
  global uint* place = places + 6 * slot;
  place[0] = get_sub_group_id();
  place[1] = get_sub_group_local_id();
  place[2] = get_sub_group_size();
  place[3] = get_max_sub_group_size();
  place[4] = get_num_sub_groups();
  place[5] = get_enqueued_num_sub_groups();
#endif
}
