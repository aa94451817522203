// cuda/array, cuda/texture and cuda/surface: every format keeps its data, and kernels fetch it.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "suites/cuda/calls/arrays.hpp"
#include "suites/cuda/core/texels.cu.hpp"
#include "suites/cuda/harness/suite.hpp"

namespace clvet::cuda {
namespace {

constexpr std::string_view arrays = R"(CUDA Driver API, "Memory Management")";
constexpr std::string_view fetching = R"(CUDA C++ Programming Guide, "Texture Fetching")";
constexpr std::string_view surfaces = R"(CUDA C++ Programming Guide, "Surface Functions")";

enum class Number { unsigned_integer, signed_integer, floating };
/// As in the names of the kernels.
constexpr EnumNames<3> names_of(Number /*tag*/) { return {"unsigned", "signed", "float"}; }

struct Format {
  std::string_view name;
  CUarray_format id;
  Number number;
  unsigned bytes;
};

constexpr std::array formats{
    Format{"UNSIGNED_INT8", CU_AD_FORMAT_UNSIGNED_INT8, Number::unsigned_integer, 1},
    Format{"UNSIGNED_INT16", CU_AD_FORMAT_UNSIGNED_INT16, Number::unsigned_integer, 2},
    Format{"UNSIGNED_INT32", CU_AD_FORMAT_UNSIGNED_INT32, Number::unsigned_integer, 4},
    Format{"SIGNED_INT8", CU_AD_FORMAT_SIGNED_INT8, Number::signed_integer, 1},
    Format{"SIGNED_INT16", CU_AD_FORMAT_SIGNED_INT16, Number::signed_integer, 2},
    Format{"SIGNED_INT32", CU_AD_FORMAT_SIGNED_INT32, Number::signed_integer, 4},
    Format{"HALF", CU_AD_FORMAT_HALF, Number::floating, 2},
    Format{"FLOAT", CU_AD_FORMAT_FLOAT, Number::floating, 4},
};
constexpr const Format& floats = formats.back();

/// x, y, z and padding.
using Place = std::array<float, 4>;

struct Channel {
  std::uint32_t bits;
  double value;
};

/// Floating-point values are normal, since a texture unit may flush the others. Floats lie in
/// [1, 2), which bounds the error of a filter.
Channel seeded_channel(Random& random, const Format& format) {
  const auto bits = static_cast<std::uint32_t>(random.next() >> (64 - 8 * format.bytes));
  if (format.number != Number::floating) {
    const double span = std::ldexp(1, static_cast<int>(8 * format.bytes));
    return {bits, format.number == Number::signed_integer && bits >= span / 2 ? bits - span : bits};
  }
  if (format.bytes == 4) {
    const std::uint32_t one_to_two = 0x3f800000U | bits >> 9U;
    return {one_to_two, std::bit_cast<float>(one_to_two)};
  }
  const auto exponent = static_cast<std::uint32_t>(1 + random.below(30));
  const double size = std::ldexp(1024 + bits % 1024, static_cast<int>(exponent) - 25);
  return {(bits & 0x83ffU) | exponent << 10U, bits >= 0x8000 ? -size : size};
}

/// An array of seeded texels, and their values.
class Texels {
 public:
  Texels(Device& device, const Format& format, unsigned channels, Extent size, unsigned flags = 0)
      : device_(device),
        size_(size),
        descriptor_{size.x, size.y > 1 ? size.y : 0, size.z > 1 ? size.z : 0, format.id, channels,
                    flags},
        array_(make_array(device, descriptor_)) {
    for (std::size_t i = 0; i < size.count() * channels; ++i) {
      const Channel channel = seeded_channel(device.random(), format);
      values_.push_back(channel.value);
      // CUDA has no big-endian host.
      for (unsigned byte = 0; byte < format.bytes; ++byte) {
        bytes_.push_back(static_cast<std::uint8_t>(channel.bits >> (8 * byte)));
      }
    }
    write_array(device, array_, descriptor_, bytes_);
  }

  CUarray array() const { return array_; }
  const CUDA_ARRAY3D_DESCRIPTOR& descriptor() const { return descriptor_; }
  const Bytes& bytes() const { return bytes_; }
  const std::vector<double>& values() const { return values_; }
  Bytes read() const { return read_array(device_, array_, descriptor_, bytes_.size()); }

  std::vector<Place> centres() const {
    std::vector<Place> places;
    const auto centre = [](std::size_t index) { return static_cast<float>(index) + 0.5F; };
    for (std::size_t i = 0; i < size_.count(); ++i) {
      places.push_back(
          {centre(i % size_.x), centre(i / size_.x % size_.y), centre(i / size_.x / size_.y), 0});
    }
    return places;
  }

  /// Fails unless fetches at the places give `wanted`, which has a value for each channel.
  void expect_fetches(const CUDA_TEXTURE_DESC& rules, Number as, const std::vector<Place>& places,
                      const std::vector<double>& wanted, double tolerance = 0) const {
    const int dimensions = size_.z > 1 ? 3 : size_.y > 1 ? 2 : 1;
    CUfunction kernel = device_.build(embedded::texels_cu)
                            .kernel(fmt::format("fetch_{}d_{}", dimensions, name_of(as)));
    const CUDA_RESOURCE_DESC source = resource_of(array_);
    Texture texture(device_.api());
    device_.api().cuTexObjectCreate(texture.receive(), &source, &rules, nullptr);
    const DeviceMemory place_memory = device_.upload(places);
    const DeviceMemory out = device_.upload(device_.random().bytes(16 * places.size()));
    device_.stream().launch(kernel, covering(places.size()), texture, place_memory, out,
                            static_cast<std::uint32_t>(places.size()));
    const auto words = device_.stream().read<std::uint32_t>(out, 4 * places.size());

    const unsigned channels = descriptor_.NumChannels;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      const Place& at = places[i / channels];
      const std::uint32_t word = words[i / channels * 4 + i % channels];
      double got = word;
      if (as == Number::signed_integer) got = std::bit_cast<std::int32_t>(word);
      if (as == Number::floating) got = std::bit_cast<float>(word);
      expect(std::abs(got - wanted[i]) <= tolerance,
             "channel {} at ({}, {}, {}) is {}, not {} (to within {})", i % channels, at[0], at[1],
             at[2], got, wanted[i], tolerance);
    }
  }

 private:
  Device& device_;
  Extent size_;
  CUDA_ARRAY3D_DESCRIPTOR descriptor_;
  Array array_;
  Bytes bytes_;
  std::vector<double> values_;
};

CUDA_TEXTURE_DESC rules_of(unsigned flags, CUaddress_mode mode = CU_TR_ADDRESS_MODE_CLAMP,
                           CUfilter_mode filter = CU_TR_FILTER_MODE_POINT) {
  CUDA_TEXTURE_DESC rules{};
  std::fill_n(rules.addressMode, 3, mode);
  rules.filterMode = filter;
  rules.flags = flags;
  return rules;
}

constexpr Extent flat{19, 13};

void keeps_format_and_data(Device& device, const Format& format, unsigned channels) {
  for (const Extent size : {Extent{37}, flat, Extent{7, 5, 3}}) {
    const Texels texels(device, format, channels, size);
    const CUDA_ARRAY3D_DESCRIPTOR& given = texels.descriptor();
    CUDA_ARRAY3D_DESCRIPTOR told{};
    device.api().cuArray3DGetDescriptor(&told, texels.array());
    expect_equal("the array's Width", told.Width, given.Width);
    expect_equal("the array's Height", told.Height, given.Height);
    expect_equal("the array's Depth", told.Depth, given.Depth);
    expect_equal<unsigned>("the array's Format", told.Format, given.Format);
    expect_equal("the array's NumChannels", told.NumChannels, channels);
    expect_same_bytes(fmt::format("the array of {} x {} x {}", size.x, size.y, size.z),
                      texels.read(), texels.bytes());
  }
}

void fetches_elements(Device& device, const Format& format, unsigned channels, Extent size) {
  const Texels texels(device, format, channels, size);
  const unsigned flags = format.number == Number::floating ? 0 : CU_TRSF_READ_AS_INTEGER;
  texels.expect_fetches(rules_of(flags), format.number, texels.centres(), texels.values());
}

/// The guide gives the range and no precision. Half a step keeps every integer apart.
void fetches_normalized(Device& device, const Format& format, unsigned channels) {
  const Texels texels(device, format, channels, flat);
  const unsigned bits = 8 * format.bytes - (format.number == Number::signed_integer ? 1 : 0);
  const double most = (1U << bits) - 1;
  std::vector<double> wanted = texels.values();
  for (double& value : wanted) value = std::max(value / most, -1.0);
  texels.expect_fetches(rules_of(0), Number::floating, texels.centres(), wanted, 0.5 / most);
}

struct Addressing {
  std::string_view name;
  CUaddress_mode mode;
  /// Negative for the border, whose colour is 0.
  int (*inside)(int index, int size);
};

int wrapped(int index, int size) { return (index % size + size) % size; }

constexpr std::array<Addressing, 4> addressings{{
    {"clamp", CU_TR_ADDRESS_MODE_CLAMP, [](int i, int size) { return std::clamp(i, 0, size - 1); }},
    {"border", CU_TR_ADDRESS_MODE_BORDER, [](int i, int size) { return i < size ? i : -1; }},
    {"wrap", CU_TR_ADDRESS_MODE_WRAP, wrapped},
    {"mirror", CU_TR_ADDRESS_MODE_MIRROR,
     [](int i, int size) { return std::min(wrapped(i, 2 * size), wrapped(-1 - i, 2 * size)); }},
}};

/// The sizes are powers of two, so that every normalized coordinate is exact.
void addresses(Device& device, const Addressing& addressing) {
  constexpr int width = 8;
  constexpr int height = 4;
  const Texels texels(device, floats, 1, {width, height});
  std::vector<Place> places;
  std::vector<double> wanted;
  for (int y = -2 * height; y < 3 * height; ++y) {
    for (int x = -2 * width; x < 3 * width; ++x) {
      places.push_back(
          {(static_cast<float>(x) + 0.5F) / width, (static_cast<float>(y) + 0.5F) / height, 0, 0});
      const int column = addressing.inside(x, width);
      const int row = addressing.inside(y, height);
      wanted.push_back(column < 0 || row < 0 ? 0 : texels.values()[row * width + column]);
    }
  }
  texels.expect_fetches(rules_of(CU_TRSF_NORMALIZED_COORDINATES, addressing.mode), Number::floating,
                        places, wanted);
}

/// Each axis's weight has 8 fractional bits, and texels differ by less than 1.
void filters(Device& device) {
  constexpr double tolerance = 2.0 / 256;
  const Texels texels(device, floats, 1, flat);
  std::vector<Place> places;
  std::vector<double> wanted;
  for (int i = 0; i < 512; ++i) {
    const std::size_t x = device.random().below(flat.x - 1);
    const std::size_t y = device.random().below(flat.y - 1);
    const double across = static_cast<double>(device.random().below(16)) / 16;
    const double down = static_cast<double>(device.random().below(16)) / 16;
    places.push_back({static_cast<float>(static_cast<double>(x) + 0.5 + across),
                      static_cast<float>(static_cast<double>(y) + 0.5 + down), 0, 0});
    const double* top = &texels.values()[y * flat.x + x];
    wanted.push_back(std::lerp(std::lerp(top[0], top[1], across),
                               std::lerp(top[flat.x], top[flat.x + 1], across), down));
  }
  texels.expect_fetches(rules_of(0, CU_TR_ADDRESS_MODE_CLAMP, CU_TR_FILTER_MODE_LINEAR),
                        Number::floating, places, wanted, tolerance);
}

void reaches_a_surface(Device& device, bool writing) {
  const Texels texels(device, formats[2], 1, flat, CUDA_ARRAY3D_SURFACE_LDST);
  const CUDA_RESOURCE_DESC resource = resource_of(texels.array());
  Surface surface(device.api());
  device.api().cuSurfObjectCreate(surface.receive(), &resource);
  const Bytes seeded = device.random().bytes(texels.bytes().size());
  const DeviceMemory memory = device.upload(seeded);
  device.stream().launch(
      device.build(embedded::texels_cu).kernel(writing ? "write_surface" : "read_surface"),
      {{flat.y}, {flat.x}}, surface, memory);
  const Bytes& wanted = writing ? seeded : texels.bytes();
  expect_same_bytes("the linear memory", device.stream().read(memory, seeded.size()), wanted);
  expect_same_bytes("the array", texels.read(), wanted);
}

void declare_format(Registry& registry, const Format& format, unsigned channels) {
  const std::string variant = fmt::format("{}/{}", format.name, channels);
  registry.add({"cuda/array/" + variant, arrays}, [&format, channels](Device& device) {
    keeps_format_and_data(device, format, channels);
  });
  registry.add({"cuda/texture/element/" + variant, fetching}, [&format, channels](Device& device) {
    fetches_elements(device, format, channels, flat);
  });
  if (format.number == Number::floating || format.bytes == 4) return;
  registry.add(
      {"cuda/texture/normalized/" + variant, fetching},
      [&format, channels](Device& device) { fetches_normalized(device, format, channels); });
}

void declare(Registry& registry) {
  for (const Format& format : formats) {
    for (const unsigned channels : {1U, 2U, 4U}) declare_format(registry, format, channels);
  }
  registry.add({"cuda/texture/1d", fetching},
               [](Device& device) { fetches_elements(device, floats, 4, {301}); });
  registry.add({"cuda/texture/3d", fetching}, [](Device& device) {
    fetches_elements(device, floats, 4, {7, 5, 3});
  });
  for (const Addressing& addressing : addressings) {
    registry.add({fmt::format("cuda/texture/address/{}", addressing.name), fetching},
                 [&addressing](Device& device) { addresses(device, addressing); });
  }
  registry.add({"cuda/texture/linear", fetching}, filters);
  registry.add({"cuda/surface/read", surfaces},
               [](Device& device) { reaches_a_surface(device, false); });
  registry.add({"cuda/surface/write", surfaces},
               [](Device& device) { reaches_a_surface(device, true); });
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::cuda
