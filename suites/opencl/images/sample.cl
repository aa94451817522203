// Reads through samplers. The first `floats` coordinates are floats, and the rest are integers.
#define PARAMETERS \
  uint count, read_only IMAGE image, uint floats, global const uint4* places, global uint4* colours
#define AT_FLOAT(sampler) READ((image, sampler, as_float4(places[i]).AXES))
#define AT_EITHER(sampler) \
  (i < floats ? AT_FLOAT(sampler) : READ((image, sampler, as_int4(places[i]).AXES)))

#ifndef INLINE_STATE

kernel void NAME(sample)(PARAMETERS, sampler_t sampler) {
  uint i = get_global_id(0);
  if (i < count) colours[i] = AT_EITHER(sampler);
}

#else

// INLINE_STATE has the coordinates and the filter. One kernel must not mix normalized coordinates
// with others, and may have as few as eight samplers.
constant sampler_t NAME(none) = INLINE_STATE | CLK_ADDRESS_NONE;
constant sampler_t NAME(to_edge) = INLINE_STATE | CLK_ADDRESS_CLAMP_TO_EDGE;

kernel void NAME(sample)(PARAMETERS, uint addressing) {
  const sampler_t to_border = INLINE_STATE | CLK_ADDRESS_CLAMP;
#ifdef NORMALIZED
  const sampler_t repeat = INLINE_STATE | CLK_ADDRESS_REPEAT;
  const sampler_t mirrored = INLINE_STATE | CLK_ADDRESS_MIRRORED_REPEAT;
#endif
  uint i = get_global_id(0);
  if (i >= count) return;
  if (addressing == 0) colours[i] = AT(NAME(none));
  if (addressing == 1) colours[i] = AT(NAME(to_edge));
  if (addressing == 2) colours[i] = AT(to_border);
#ifdef NORMALIZED
  if (addressing == 3) colours[i] = AT(repeat);
  if (addressing == 4) colours[i] = AT(mirrored);
#endif
}

#endif
