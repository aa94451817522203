#include "suites/opencl/images/image_kernel.hpp"

#include <algorithm>
#include <memory>

#include "suites/opencl/harness/language.hpp"

namespace clvet::opencl::images {
namespace {

/// Always the same, since some drivers compile a kernel again for each size.
constexpr std::size_t group_size = 8;

/// One family of read and write functions.
struct Family {
  std::string_view suffix;
  std::string_view colour_type;
};
constexpr std::array<Family, 3> families{{{"f", "float4"}, {"i", "int4"}, {"ui", "uint4"}}};

const Family& family_of(const Format& format) {
  const reference::Channel& channel = format.first_channel();
  if (!channel.is_integer()) return families[0];
  return families[channel.is_signed() ? 1 : 2];
}

std::string source_for(const Family& family, bool depth, std::string_view source) {
  const std::string read = fmt::format("read_image{} arguments", family.suffix);
  return fmt::format(
      "#define NAME(name) name##_{0}\n"
      "#define READ(arguments) as_uint4({1})\n"
      "#define WRITE(image, place, bits) write_image{0}(image, place, as_{2}(bits){3})\n"
      "{4}\n#undef NAME\n#undef READ\n#undef WRITE\n",
      family.suffix, depth ? "((float4)(" + read + ", 0.0f, 0.0f, 1.0f))" : read,
      family.colour_type, depth ? ".x" : "", source);
}

/// A program costs more than a kernel, so one program has the source once for each family. A
/// record of the calls is shorter without the others.
std::string source_for(const Subject& subject, std::string_view source, bool recorded) {
  constexpr std::array swizzles{"x", "xy", "xyzw"};
  const bool depth = subject.format.is_depth();
  std::string all = fmt::format("#define IMAGE {}{}_t\n#define AXES {}\n", subject.type.kernel_type,
                                depth ? "_depth" : "", swizzles.at(subject.type.axes() - 1));
  for (const Family& family : std::span(families).first(depth ? 1 : families.size())) {
    if (!recorded || &family == &family_of(subject.format))
      all += source_for(family, depth, source);
  }
  return all;
}

std::shared_ptr<const Program> program_for(Device& device, const Subject& subject, Use use,
                                           std::string_view source) {
  std::string pragmas;
  bool needs_opencl_c_2 = use == Use::kernel_read_write;
  const auto enable = [&](std::string_view extension) {
    if (device.has_extension(extension)) {
      pragmas += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", extension);
    } else {
      needs_opencl_c_2 = true;
    }
  };
  if (subject.format.is_depth()) enable("cl_khr_depth_images");
  if (use != Use::kernel_read) {
    if (subject.type.dimensions == 3) enable("cl_khr_3d_image_writes");
    if (subject.format.is_srgb()) enable("cl_khr_srgb_image_writes");
  }
  return device.cached_program(
      pragmas + source_for(subject, source, device.api().watch.record != nullptr),
      needs_opencl_c_2 ? modern_language_option(device) : "");
}

}  // namespace

ImageKernel::ImageKernel(Device& device, const Subject& subject, Use use, std::string_view source,
                         std::string_view name)
    : device_(device),
      kernel_(program_for(device, subject, use, source)
                  ->kernel(fmt::format("{}_{}", name, family_of(subject.format).suffix))) {}

void ImageKernel::enqueue(std::size_t count) const {
  const auto widths = device_.query_list<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  const std::size_t limit =
      std::min(kernel_.largest_group(device_.id()), widths.empty() ? 1 : widths.front());
  const std::size_t group = limit >= group_size ? group_size : 1;
  device_.queue().launch(kernel_, {{(count + group - 1) / group * group}, {group}});
}

std::string function_name(std::string_view verb, const Format& format) {
  return fmt::format("{}_image{}", verb, family_of(format).suffix);
}

reference::Profile profile_of(const Device& device) {
  return device.is_embedded() ? reference::Profile::embedded : reference::Profile::full;
}

void expect_colours(const Image& image, std::string_view how, std::span<const ColourBits> colours,
                    std::span<const reference::AllowedColour> allowed,
                    const std::function<std::string(std::size_t)>& place_text) {
  constexpr std::array components{"red", "green", "blue", "alpha"};
  std::size_t wrong = 0;
  std::string first;
  std::size_t first_read = 0;
  std::size_t first_component = 0;
  for (std::size_t i = 0; i < colours.size(); ++i) {
    const Colour colour = colour_of(image.format(), colours[i]);
    std::size_t c = 0;
    while (c < colour.size() && allowed[i][c].holds(colour[c])) ++c;
    if (c == colour.size() || wrong++ != 0) continue;
    first_read = i;
    first_component = c;
    first = fmt::format("at {} it gives {}, but {} must be {}", place_text(i), colour_text(colour),
                        components.at(c), allowed_text(allowed[i][c]));
  }
  if (wrong == 0) return;
  fail_on_channel(fmt::format("{} {}, on {}: {} of {} reads are wrong; {}",
                              function_name("read", image.format()), how, image.text(), wrong,
                              colours.size(), first),
                  bytes_at(colours.data(), colours.size()),
                  first_read * sizeof(ColourBits) + first_component * sizeof(cl_uint),
                  kernel_channel(image.format().first_channel()),
                  allowed[first_read][first_component]);
}

}  // namespace clvet::opencl::images
