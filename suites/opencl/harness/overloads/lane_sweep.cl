// In each round, a work-item tries a block of sixteen inputs at each width of EACH_WIDTH.
// An input is a word that holds the bits of all operands. `modelled` gives its answer or UNDEFINED,
// and `evaluate_N` gives the driver's for sixteen words.

// In step with Record in sweep.cpp.
typedef struct {
  ulong visited, tried;
  ulong sample, lane;  // The round and the input to report on, unless a suspect turns up.
  ulong state, width, word, got, modelled;
} Record;

enum { EMPTY, SAMPLE, SUSPECT };

// All NaNs count as one.
RESULT_BITS canonical(RESULT_BITS bits) {
#ifdef RESULT_INFINITY
  if ((RESULT_BITS)(bits << 1) > (RESULT_BITS)(RESULT_INFINITY << 1)) return (RESULT_BITS)-1;
#endif
  return bits;
}

void sift(const ulong* words, const RESULT_BITS* wanted, const RESULT_BITS* got, uint width,
          bool sampled, global Record* record) {
  RESULT_BITS difference = 0;
  for (int k = 0; k < 16; ++k) difference |= canonical(got[k]) ^ canonical(wanted[k]);
  if (difference == 0 && !(sampled && record->width == width)) return;
  for (int k = 0; k < 16; ++k) {
    bool differs = canonical(got[k]) != canonical(wanted[k]);
    if (record->state != SUSPECT && (differs || k == record->lane)) {
      record->state = differs ? SUSPECT : SAMPLE;
      record->width = width;
      record->word = words[k];
      record->got = got[k];
      record->modelled = wanted[k];
    }
  }
}

// Returns how many inputs of the block are defined. One of those stands in for the others.
uint try_block(uint first, uint salt, bool sampled, global Record* record) {
  // A third operand has no room in the counter, so it is drawn anew for each block.
  ulong drawn = (ulong)((first / 16 * salt) >> 16) << 32;
  long answers[16];
  ulong stand_in = 0;
  long stand_in_answer = 0;
  uint defined = 0;
  for (uint k = 0; k < 16; ++k) {
    answers[k] = modelled(drawn | (first + k));
    if (answers[k] == UNDEFINED) continue;
    stand_in = drawn | (first + k);
    stand_in_answer = answers[k];
    ++defined;
  }
  if (defined == 0) return 0;

  ulong words[16];
  RESULT_BITS wanted[16], got[16];
  for (uint k = 0; k < 16; ++k) {
    words[k] = answers[k] == UNDEFINED ? stand_in : drawn | (first + k);
    wanted[k] = (RESULT_BITS)(answers[k] == UNDEFINED ? stand_in_answer : answers[k]);
  }
#define TRY(width)              \
  evaluate_##width(words, got); \
  sift(words, wanted, got, width, sampled, record);
  EACH_WIDTH(TRY)
  return defined;
}

// Each of ITEMS work-items goes through SPAN consecutive inputs, and then all move on.
kernel void sweep(uint salt, global Record* records, uint first_item, uint first_round,
                  uint end_round) {
  uint item = first_item + get_global_id(0);
  global Record* record = records + item;
  uint sample = (uint)record->sample;
  uint tried = 0;
  for (uint turn = first_round; turn < end_round; ++turn) {
    uint first = (16 * turn / SPAN * ITEMS + item) * SPAN + 16 * turn % SPAN;
    tried += try_block(first, salt, turn == sample, record);
  }
  record->visited += 16 * (end_round - first_round);
  record->tried += tried;
}
