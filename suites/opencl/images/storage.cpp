// Images whose pixels come from, or live in, the host's memory or a buffer.
#include <algorithm>

#include "suites/opencl/images/commands.hpp"
#include "suites/opencl/images/operation.hpp"

namespace clvet::opencl::images {
namespace {

constexpr std::string_view spec = R"(OpenCL API, "Creating Image Objects")";

/// No pitch; the row pitch alone; and the slice pitch alone, which makes a 1D array's differ.
std::vector<Pitches> partial_pitches(const Subject& subject, const Extent& extent) {
  const std::size_t pixel = subject.format.layout.size;
  const Pitches tight = Strides(subject.type, pixel, extent).pitches();
  std::vector<Pitches> all{{}};
  if (subject.type.has_slices()) {
    all.insert(all.end(), {{tight.row + 3 * pixel, 0}, {0, tight.slice + tight.row}});
  }
  return all;
}

void takes_host_memory(Device& device, const Subject& subject, cl_mem_flags flags) {
  const Extent extent = odd_extent(device.random(), subject.type);
  Image padded(device, subject, extent, padded_storage(device.random(), subject, extent, flags));
  padded.expect_model("creation", whole(extent));
  check_every_command(padded, inner_box(device.random(), extent));
  check_map_for_reading(padded, whole(extent));
  for (const Pitches& pitches : partial_pitches(subject, extent)) {
    Image(device, subject, extent, {flags, pitches}).expect_model("creation", whole(extent));
  }
}

void allocates_host_memory(Device& device, const Subject& subject) {
  const Extent extent = odd_extent(device.random(), subject.type);
  Image image(device, subject, extent, {CL_MEM_ALLOC_HOST_PTR});
  check_every_command(image, inner_box(device.random(), extent));
  Image(device, subject, extent, {CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR})
      .expect_model("creation", whole(extent));
}

/// The least pitch that pads a row and that a 2D image on a buffer may have.
std::size_t aligned_pitch(const Device& device, const Subject& subject, std::size_t width) {
  const std::size_t pixels = std::max(device.query<cl_uint>(CL_DEVICE_IMAGE_PITCH_ALIGNMENT), 1U);
  return (width / pixels + 1) * pixels * subject.format.layout.size;
}

void shares_pixels_with_its_buffer(Device& device, const Subject& subject) {
  const Extent extent = odd_extent(device.random(), subject.type);
  const std::size_t pitch =
      subject.type.is_buffer() ? 0 : aligned_pitch(device, subject, extent[0]);
  Image image(device, subject, extent, {.pitches = {pitch, 0}, .on_buffer = true});
  check_write(image, inner_box(device.random(), extent));
  device.queue().finish();
  Bytes stored = device.queue().read(image.buffer(), image.strides().size());
  image.expect_pixels("clEnqueueReadBuffer of the image's buffer", whole(extent),
                      image.strides().gather(stored.data(), whole(extent)));

  const Bytes pixels = stable_pixels(device.random(), subject.format, volume(extent));
  image.strides().scatter(pixels, stored.data(), whole(extent));
  device.queue().write(image.buffer(), stored);
  device.queue().finish();
  image.update_model(whole(extent), pixels);
  image.expect_model("clEnqueueWriteBuffer to the image's buffer", whole(extent));
}

void declare(Registry& registry) {
  declare_cases(registry, {"use-host-ptr", spec, [](Device& device, const Subject& subject) {
                             takes_host_memory(device, subject, CL_MEM_USE_HOST_PTR);
                           }});
  declare_cases(registry, {"copy-host-ptr", spec, [](Device& device, const Subject& subject) {
                             takes_host_memory(device, subject, CL_MEM_COPY_HOST_PTR);
                           }});
  declare_cases(registry, {"alloc-host-ptr", spec, allocates_host_memory});
  declare_cases(registry, {.group = "on-buffer",
                           .spec = R"(OpenCL API, "Image Descriptor")",
                           .body = shares_pixels_with_its_buffer,
                           .applies =
                               [](const ImageType& type, const Format&) {
                                 return type.is_buffer() || type.id == CL_MEM_OBJECT_IMAGE2D;
                               },
                           .needs =
                               [](Device& device, const ImageType& type, const Format&) {
                                 if (type.is_buffer() || device.version().major_number == 2) return;
                                 device.require_extension("cl_khr_image2d_from_buffer");
                               }});
}

const Registration registration(declare);

}  // namespace

void check_every_command(Image& image, const Box& box) {
  for (const BoxCheck check : {check_read, check_write, check_map_for_writing, check_copy,
                               check_copy_from_buffer, check_copy_to_buffer}) {
    check(image, box);
  }
  if (image.device().version() >= Version{1, 2}) check_fill(image, box);
}

}  // namespace clvet::opencl::images
