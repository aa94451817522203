// Each line of the buffer holds the number of the next, in one cycle through them all that no
// prefetcher can follow.
kernel void link_lines(global uint* lines, uint mask) {
  const uint line = get_global_id(0);
  lines[line * LINE_WORDS] = (NEXT_LINE(line) & mask) * LINE_WORDS;
}

// Written out, since Clover ignores `#pragma unroll`, and llvmpipe would end so many turns early.
#if LOADS_A_ROUND != 31
#error "a round is written out as 31 loads"
#endif
#define TIMES_5(step) step step step step step
#define TIMES_31(step) TIMES_5(TIMES_5(step)) TIMES_5(step) step

kernel void chase(global const uint* lines, uint start, uint rounds, global uint* ledger) {
  uint at = start * LINE_WORDS;
  for (uint left = rounds; left != 0; --left) {
    TIMES_31(at = lines[at];)
  }
  // The rounds are counted too, since a small cycle soon comes back to where it began.
  *ledger += at / LINE_WORDS + rounds;
}
