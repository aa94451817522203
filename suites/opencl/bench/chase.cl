// Each line of the buffer holds the number of the next, in one cycle through them all that no
// prefetcher can follow.
kernel void link_lines(global uint* lines, uint mask) {
  const uint line = get_global_id(0);
  lines[line * LINE_WORDS] = ((line * MULTIPLIER + INCREMENT) & mask) * LINE_WORDS;
}

kernel void chase(global const uint* lines, uint start, uint rounds, global uint* ledger) {
  uint at = start * LINE_WORDS;
  for (uint left = rounds; left != 0; --left) {
#pragma unroll
    for (int load = 0; load < LOADS_A_ROUND; ++load) at = lines[at];
  }
  // The rounds are counted too, since a small cycle soon comes back to where it began.
  *ledger += at / LINE_WORDS + rounds;
}
