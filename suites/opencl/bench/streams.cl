// Kernels that stream through global memory. Each group takes one stretch of it and walks that in
// CHAINS places at once, with neighbouring work-items on neighbouring vectors.
#define WALK(X)                                                 \
  const uint stride = get_local_size(0);                        \
  const uint part = steps * stride;                             \
  uint at = get_group_id(0) * part * CHAINS + get_local_id(0);  \
  for (uint left = steps; left != 0; --left, at += stride) {    \
    EACH_CHAIN(X)                                               \
  }
#define INDEX(c) (at + c * part)
// A word is the sum of a term for its place in a tile and a term for the tile, which lets the host
// add up gibibytes of them at once.
#define PATTERN(c)                                    \
  (SCRAMBLE(INDEX(c) * WIDTH % TILE_WORDS + LANES) + \
   SCRAMBLE(INDEX(c) * WIDTH / TILE_WORDS + stamp))

#define READ(c) sum += data[INDEX(c) & mask];
kernel void VARIANT(read)(global const VECTOR(uint)* restrict data, uint mask,
                          global uint* restrict ledger, uint steps) {
  VECTOR(uint) sum = 0;
  WALK(READ)
  ADD_TO(ledger + get_global_id(0) % LEDGER_ENTRIES, SUM_LANES(sum));
}

#define WRITE(c) data[INDEX(c)] = PATTERN(c);
kernel void VARIANT(write)(global VECTOR(uint)* data, uint stamp, uint steps) { WALK(WRITE) }

#define COPY(c) to[INDEX(c)] = from[INDEX(c)];
kernel void VARIANT(copy)(global const VECTOR(uint)* restrict from,
                          global VECTOR(uint)* restrict to, uint steps) {
  WALK(COPY)
}

// Counts right words and not wrong ones, so that a check that never ran does not pass. It uses no
// comparison, since Oclgrind 21.10 widens the result of one between vectors wrongly.
#define COUNT(c) right += 1u - min(data[INDEX(c)] ^ PATTERN(c), 1u);
kernel void VARIANT(count_right)(global const VECTOR(uint)* data, uint stamp, global uint* ledger,
                                 uint steps) {
  VECTOR(uint) right = 0;
  WALK(COUNT)
  ADD_TO(ledger + get_global_id(0) % LEDGER_ENTRIES, SUM_LANES(right));
}
