// What every kernel of a GroupCase takes. `in`, `out` and `spare` have a word for each work-item
// of the range, and `scratch` for each of the group. The compiler cannot know that `three` is 3.
#define GROUP_ARGUMENTS \
  global const uint* in, global uint* out, global uint* spare, local uint* scratch, uint three
#define FIRST (group() * items())
#define MINE (FIRST + item())

// Mixes `value` with that of the work-item `shift` places on, through one word for each.
#define MIX_THROUGH(words, wait, shift)                \
  {                                                    \
    (words)[item()] = value;                           \
    wait;                                              \
    value = value * 31 + (words)[(item() + (shift)) % items()]; \
    wait;                                              \
  }
#define MIX(shift) MIX_THROUGH(scratch, barrier(CLK_LOCAL_MEM_FENCE), shift)

