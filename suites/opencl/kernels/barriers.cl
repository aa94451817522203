// == local_fence
kernel void local_fence(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  MIX(1)
  MIX(47)
  out[MINE] = value;
}

// == global_fence
kernel void global_fence(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  MIX_THROUGH(spare + FIRST, barrier(CLK_GLOBAL_MEM_FENCE), 1)
  MIX_THROUGH(spare + FIRST, barrier(CLK_GLOBAL_MEM_FENCE), 47)
  out[MINE] = value;
}

// == both_fences
kernel void both_fences(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  MIX_THROUGH(scratch, barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE), 1)
  MIX_THROUGH(spare + FIRST, barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE), 47)
  out[MINE] = value;
}

// == memory_fences
// A fence is no barrier: it may stand where only some work-items come.
kernel void memory_fences(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  scratch[item()] = spare[MINE] = value;
  if (value & 1) write_mem_fence(CLK_LOCAL_MEM_FENCE);
  if (value & 2) mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (value & 4) read_mem_fence(CLK_GLOBAL_MEM_FENCE);
  out[MINE] = scratch[item()] * 31 + spare[MINE];
}

// == in_loop
kernel void in_loop(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  for (uint round = 1; round <= three; ++round) MIX(round * 20)
  out[MINE] = value;
}

// == in_global_loop
kernel void in_global_loop(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  uint round = 1;
  do {
    MIX_THROUGH(spare + FIRST, barrier(CLK_GLOBAL_MEM_FENCE), round * 20)
  } while (++round <= three);
  out[MINE] = value;
}

// == in_nested_loops
kernel void in_nested_loops(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  for (uint outer = 1; outer < three; ++outer) {
    for (uint inner = 0; inner <= outer; ++inner) MIX(outer * 10 + inner)
    MIX(outer)
  }
  out[MINE] = value;
}

// == in_loop_by_group
kernel void in_loop_by_group(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  for (uint round = 0; round < group() % 4; ++round) MIX(41)
  out[MINE] = value;
}

// == in_loop_with_exits
kernel void in_loop_with_exits(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  for (uint round = 1;; ++round) {
    MIX(round)
    if (round == three) break;
    if (round == three - 1) continue;
    MIX(50)
  }
  out[MINE] = value;
}

// == in_branches
kernel void in_branches(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  if (group() % 2 == 0) {
    MIX(1)
    if (group() % three == 0) MIX(40)
  } else {
    MIX(2)
    MIX(3)
  }
  MIX(5)
  out[MINE] = value;
}

// == in_switch
kernel void in_switch(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  switch (group() % 4) {
    case 0:
      MIX(1)  // Falls through.
    case 1:
      MIX(40)
      break;
    case 2:
      MIX(7)
  }
  out[MINE] = value;
}

// == after_return
kernel void after_return(GROUP_ARGUMENTS) {
  uint value = out[MINE] = in[MINE];
  if (group() % three == 1) return;
  MIX(40)
  out[MINE] = value;
}

// == in_function
uint mix_once(uint value, local uint* scratch, uint shift) {
  MIX(shift)
  return value;
}
uint mix_twice(uint value, local uint* scratch, uint shift) {
  return mix_once(mix_once(value, scratch, shift), scratch, 40);
}
kernel void in_function(GROUP_ARGUMENTS) {
  out[MINE] = mix_twice(mix_twice(in[MINE], scratch, 1), scratch, three);
}

// == after_divergence
kernel void after_divergence(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  for (uint round = 0; round < three; ++round) {
    for (uint steps = value % 8; steps > 0; --steps) value = value * 5 + 1;
    MIX(40)
  }
  out[MINE] = value;
}

// == reduction
kernel void reduction(GROUP_ARGUMENTS) {
  scratch[item()] = in[MINE];
  for (uint left = items(); left > 1; left = (left + 1) / 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item() < left / 2) scratch[item()] += scratch[item() + (left + 1) / 2];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[MINE] = scratch[0];
}

// == scan
kernel void scan(GROUP_ARGUMENTS) {
  uint sum = in[MINE];
  for (uint reach = 1; reach < items(); reach *= 2) {
    scratch[item()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item() >= reach) sum += scratch[item() - reach];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[MINE] = sum;
}

// == unscoped
kernel void unscoped(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  MIX_THROUGH(scratch, work_group_barrier(CLK_LOCAL_MEM_FENCE), 1)
  MIX_THROUGH(spare + FIRST, work_group_barrier(CLK_GLOBAL_MEM_FENCE), 47)
  out[MINE] = value;
}

// == scoped
kernel void scoped(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  MIX_THROUGH(scratch, work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_work_group), 1)
  MIX_THROUGH(spare + FIRST, work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group), 47)
  out[MINE] = value;
}
