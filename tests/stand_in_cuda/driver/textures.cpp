// Arrays, and the textures and surfaces over them: the CUDA C++ Programming Guide's "Texture
// Fetching".
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "tests/stand_in_cuda/driver/state.hpp"

std::size_t CUarray_st::channel_size() const {
  const CUarray_format format = descriptor.Format;
  if (format == CU_AD_FORMAT_UNSIGNED_INT8 || format == CU_AD_FORMAT_SIGNED_INT8) return 1;
  const bool is_short = format == CU_AD_FORMAT_UNSIGNED_INT16 ||
                        format == CU_AD_FORMAT_SIGNED_INT16 || format == CU_AD_FORMAT_HALF;
  return is_short ? 2 : 4;
}

namespace stand_in {
namespace {

struct Texture {
  CUarray array;
  CUDA_TEXTURE_DESC rules;
};

template <typename T>
T load(const std::uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

template <typename T>
std::uint32_t promote(const std::uint8_t* bytes, bool as_integer) {
  const T value = load<T>(bytes);
  if (as_integer) return static_cast<std::uint32_t>(value);
  const float most = std::numeric_limits<T>::max();
  const float scale = has_bug("textures-scale-by-a-power-of-two") ? most + 1 : most;
  return std::bit_cast<std::uint32_t>(std::max(-1.0F, static_cast<float>(value) / scale));
}

std::uint32_t from_half(std::uint16_t bits) {
  const int exponent = bits >> 10U & 31U;
  const auto fraction = static_cast<float>(bits & 1023U);
  const float size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  return std::bit_cast<std::uint32_t>(bits >= 0x8000 ? -size : size);
}

std::uint32_t channel_at(const Texture& texture, const std::uint8_t* bytes) {
  const bool as_integer = (texture.rules.flags & CU_TRSF_READ_AS_INTEGER) != 0;
  switch (texture.array->descriptor.Format) {
    case CU_AD_FORMAT_UNSIGNED_INT8:
      return promote<std::uint8_t>(bytes, as_integer);
    case CU_AD_FORMAT_SIGNED_INT8:
      return promote<std::int8_t>(bytes, as_integer);
    case CU_AD_FORMAT_UNSIGNED_INT16:
      return promote<std::uint16_t>(bytes, as_integer);
    case CU_AD_FORMAT_SIGNED_INT16:
      return promote<std::int16_t>(bytes, as_integer);
    case CU_AD_FORMAT_HALF:
      return from_half(load<std::uint16_t>(bytes));
    default:
      return load<std::uint32_t>(bytes);
  }
}

/// Negative for the border.
long address(long index, long size, CUaddress_mode mode) {
  if (has_bug("textures-always-clamp")) mode = CU_TR_ADDRESS_MODE_CLAMP;
  if (mode == CU_TR_ADDRESS_MODE_CLAMP) return std::clamp(index, 0L, size - 1);
  if (mode == CU_TR_ADDRESS_MODE_BORDER) return index < size ? index : -1;
  const long folded = (index % (2 * size) + 2 * size) % (2 * size);
  return mode == CU_TR_ADDRESS_MODE_MIRROR && folded >= size ? 2 * size - 1 - folded
                                                             : folded % size;
}

std::array<long, 3> sizes_of(const CUarray_st& array) {
  return {static_cast<long>(array.descriptor.Width), static_cast<long>(array.rows()),
          static_cast<long>(array.slices())};
}

std::uint32_t texel(const Texture& texture, std::array<long, 3> index, unsigned channel) {
  const CUarray_st& array = *texture.array;
  const std::array<long, 3> sizes = sizes_of(array);
  std::size_t offset = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const long inside = address(index[axis], sizes[axis], texture.rules.addressMode[axis]);
    if (inside < 0) return 0;
    offset = offset * sizes[axis] + inside;
  }
  offset = (offset * array.descriptor.NumChannels + channel) * array.channel_size();
  return channel_at(texture, &array.bytes[offset]);
}

/// In two dimensions.
std::uint32_t blend(const Texture& texture, float x, float y, unsigned channel) {
  const float left = std::floor(x - 0.5F);
  const float top = std::floor(y - 0.5F);
  float sum = 0;
  for (const long dy : {0, 1}) {
    for (const long dx : {0, 1}) {
      const float weight = (1 - std::abs(x - 0.5F - left - static_cast<float>(dx))) *
                           (1 - std::abs(y - 0.5F - top - static_cast<float>(dy)));
      const std::array index{static_cast<long>(left) + dx, static_cast<long>(top) + dy, 0L};
      sum += weight * std::bit_cast<float>(texel(texture, index, channel));
    }
  }
  return std::bit_cast<std::uint32_t>(sum);
}

}  // namespace

void sample(unsigned long long handle, const float* place, void* four_words) {
  const Texture& texture = *at<Texture>(handle);
  std::array<float, 3> scaled{place[0], place[1], place[2]};
  std::array<long, 3> index{};
  for (int axis = 0; axis < 3; ++axis) {
    if ((texture.rules.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0) {
      scaled[axis] *= static_cast<float>(sizes_of(*texture.array)[axis]);
    }
    index[axis] = static_cast<long>(std::floor(scaled[axis]));
  }
  const bool linear =
      texture.rules.filterMode == CU_TR_FILTER_MODE_LINEAR && !has_bug("textures-never-filter");
  // Channels that the array lacks hold nothing in particular.
  std::array<std::uint32_t, 4> words{0xcd, 0xcd, 0xcd, 0xcd};
  for (unsigned channel = 0; channel < texture.array->descriptor.NumChannels; ++channel) {
    words[channel] =
        linear ? blend(texture, scaled[0], scaled[1], channel) : texel(texture, index, channel);
  }
  std::memcpy(four_words, words.data(), sizeof words);
}

void* surface_address(unsigned long long surface, int byte, int y) {
  CUarray_st& array = *at<CUarray_st>(surface);
  return &array.bytes.at(static_cast<std::size_t>(y) * array.row_size() + byte);
}

}  // namespace stand_in

using namespace stand_in;

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* descriptor) {
  STAND_IN_CONTEXT_CALL();
  const unsigned channels = descriptor->NumChannels;
  if (descriptor->Width == 0 || (channels != 1 && channels != 2 && channels != 4)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  CUarray made = *array = new CUarray_st{*descriptor};
  made->bytes.assign(made->row_size() * made->rows() * made->slices(), 0xcd);
  return CUDA_SUCCESS;
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* descriptor, CUarray array) {
  STAND_IN_CONTEXT_CALL();
  *descriptor = array->descriptor;
  return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array) {
  STAND_IN_CONTEXT_CALL();
  finish_all();
  delete array;
  return CUDA_SUCCESS;
}

CUresult cuTexObjectCreate(CUtexObject* texture, const CUDA_RESOURCE_DESC* resource,
                           const CUDA_TEXTURE_DESC* rules, const CUDA_RESOURCE_VIEW_DESC* view) {
  STAND_IN_CONTEXT_CALL();
  if (resource->resType != CU_RESOURCE_TYPE_ARRAY || view != nullptr) {
    return CUDA_ERROR_NOT_SUPPORTED;
  }
  *texture = reinterpret_cast<CUtexObject>(new Texture{resource->res.array.hArray, *rules});
  return CUDA_SUCCESS;
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
  STAND_IN_CONTEXT_CALL();
  finish_all();
  delete at<Texture>(texture);
  return CUDA_SUCCESS;
}

CUresult cuSurfObjectCreate(CUsurfObject* surface, const CUDA_RESOURCE_DESC* resource) {
  STAND_IN_CONTEXT_CALL();
  CUarray array = resource->res.array.hArray;
  if ((array->descriptor.Flags & CUDA_ARRAY3D_SURFACE_LDST) == 0) return CUDA_ERROR_INVALID_VALUE;
  *surface = reinterpret_cast<CUsurfObject>(array);
  return CUDA_SUCCESS;
}

CUresult cuSurfObjectDestroy(CUsurfObject /*surface*/) {
  STAND_IN_CONTEXT_CALL();
  return CUDA_SUCCESS;
}
