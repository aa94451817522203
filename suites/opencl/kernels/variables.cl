// The addresses pass through memory, or the compiler would take their alignment on trust.
#define SHOW_MISALIGNMENT(odd, wide)         \
  volatile global uint* seen = spare + MINE; \
  *seen = (uint)(size_t)odd;                 \
  *seen = (uint)(size_t)&wide;               \
  out[MINE] = *seen % sizeof wide;

// == local_array
kernel void local_array(GROUP_ARGUMENTS) {
  local uint words[101];
  uint value = in[MINE];
  MIX_THROUGH(words, barrier(CLK_LOCAL_MEM_FENCE), 40)
  out[MINE] = value;
}

// == local_scalar
kernel void local_scalar(GROUP_ARGUMENTS) {
  local uint last;
  if (item() == items() - 1) last = in[MINE];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[MINE] = last;
}

// == local_neighbours
// Work-items write adjacent bytes of several variables and of an argument, all live at once.
kernel void local_neighbours(GROUP_ARGUMENTS) {
  local uchar bytes[101];
  local struct { uchar low; ushort middle; } parts[101];
  uint value = in[MINE];
  bytes[item()] = value >> 24;
  parts[item()].middle = value >> 8;
  parts[item()].low = value;
  scratch[item()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  uint other = (item() + 40) % items();
  out[MINE] = scratch[item()] * 31 +
              ((uint)bytes[other] << 24 | (uint)parts[other].middle << 8 | parts[other].low);
}

// == local_pointer
void put(local uint* words, uint value) { words[item()] = value; }
kernel void local_pointer(GROUP_ARGUMENTS) {
  local uint words[101];
  uint value = in[MINE];
  put(value & 1 ? words : scratch, value);
  put(value & 1 ? scratch : words, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint other = (item() + 40) % items();
  out[MINE] = value * 31 + (words[other] | scratch[other]);
}

// == constant_array
constant ushort primes[7] = {2, 3, 251, 257, 32749, 32771, 65521};
kernel void constant_array(GROUP_ARGUMENTS) { out[MINE] = primes[in[MINE] % 7]; }

// == constant_struct
typedef struct {
  char sign;
  uint3 sizes;
  short rest[2];
} Row;
constant Row rows[2] = {{-1, (uint3)(10, 20, 30), {-400, 500}}, {1, (uint3)(60, 70, 80), {900}}};
kernel void constant_struct(GROUP_ARGUMENTS) {
  constant Row* row = &rows[in[MINE] % 2];
  out[MINE] = row->sign + row->sizes.z + row->rest[in[MINE] / 2 % 2];
}

// == constant_text
kernel void constant_text(GROUP_ARGUMENTS) {
  constant char* text = in[MINE] % 2 ? "kernels" : "devices";
  out[MINE] = text[in[MINE] / 2 % 8];
}

// == constant_in_kernel
kernel void constant_in_kernel(GROUP_ARGUMENTS) {
  constant uint squares[5] = {0, 1, 4, 9, 16};
  out[MINE] = squares[in[MINE] % 5];
}

// == private_array
// The order of the writes depends on the data, so the array cannot live in registers.
kernel void private_array(GROUP_ARGUMENTS) {
  uint words[13];
  uint value = in[MINE];
  for (uint i = 0; i < 13; ++i) words[(value % 13 + i) % 13] = value + i;
  MIX(40)
  out[MINE] = value ^ words[three];
}

// == private_large
kernel void private_large(GROUP_ARGUMENTS) {
  uint words[509];
  uint value = in[MINE];
  for (uint i = 0; i < 509; ++i) words[(value % 509 + i) % 509] = value + i;
  MIX(40)
  out[MINE] = value ^ words[three];
}

// == private_initializer
kernel void private_initializer(GROUP_ARGUMENTS) {
  uint value = in[MINE];
  uint words[9] = {7, 8, 9};
  words[value % 9] += value;
  uint sum = 0;
  for (uint i = 0; i < three * three; ++i) sum += words[i] * (i + 1);
  out[MINE] = sum;
}

// == private_struct
typedef struct {
  uchar low;
  uint3 copies;
  ushort halves[2];
} Parts;
void split(uint value, Parts* parts) {
  parts->low = value;
  parts->copies = (uint3)(0, 1, value);
  parts->halves[value & 1] = value >> 16;
  parts->halves[~value & 1] = 0;
}
kernel void private_struct(GROUP_ARGUMENTS) {
  Parts parts;
  split(in[MINE], &parts);
  Parts copy = parts;
  split(three, &parts);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[MINE] = copy.low + copy.copies.z + copy.halves[copy.low & 1] + parts.low;
}

// == local_alignment
kernel void local_alignment(GROUP_ARGUMENTS) {
  local uchar odd[3];
  local uint16 wide;
  SHOW_MISALIGNMENT(odd, wide)
}

// == private_alignment
kernel void private_alignment(GROUP_ARGUMENTS) {
  uchar odd[3];
  uint16 wide;
  SHOW_MISALIGNMENT(odd, wide)
}
