// Each kernel brings the group's words into local memory in two parts, or more than once.
#define PART (items() / 2)
#define NEIGHBOUR scratch[(item() + 40) % items()]

// == shared_event
kernel void shared_event(GROUP_ARGUMENTS) {
  event_t done = async_work_group_copy(scratch, in + FIRST, PART, 0);
  async_work_group_strided_copy(scratch + PART, in + FIRST + PART, items() - PART, 1, done);
  wait_group_events(1, &done);
  out[MINE] = scratch[item()] * 31 + NEIGHBOUR;
}

// == returned_event
kernel void returned_event(GROUP_ARGUMENTS) {
  event_t first = async_work_group_strided_copy(scratch, in + FIRST, PART, 1, 0);
  event_t both = async_work_group_copy(scratch + PART, in + FIRST + PART, items() - PART, first);
  wait_group_events(1, &both);
  out[MINE] = scratch[item()] * 31 + NEIGHBOUR;
}

// == event_list
kernel void event_list(GROUP_ARGUMENTS) {
  event_t done[2];
  done[0] = async_work_group_copy(scratch, in + FIRST, PART, 0);
  done[1] = async_work_group_copy(scratch + PART, in + FIRST + PART, items() - PART, 0);
  wait_group_events(2, done);
  out[MINE] = scratch[item()] * 31 + NEIGHBOUR;
}

// == round_trips
kernel void round_trips(GROUP_ARGUMENTS) {
  out[MINE] = in[MINE];
  for (uint round = 0; round < three; ++round) {
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    event_t arrived = async_work_group_copy(scratch, out + FIRST, items(), 0);
    wait_group_events(1, &arrived);
    uint value = scratch[item()] * 31 + NEIGHBOUR;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    scratch[item()] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t left = async_work_group_copy(out + FIRST, scratch, items(), 0);
    wait_group_events(1, &left);
  }
}
