#include "suites/cuda/cudnn/cudnn.hpp"

#include <algorithm>

namespace clvet::cuda::cudnn {
namespace {

/// By number, since the library may be of another version than the headers.
bool is_refusal(int status) {
  constexpr int not_supported_in_8 = 9;
  constexpr int not_supported_in_9 = 3000;
  // INCOMPATIBLE_CUDA_DRIVER, INCOMPATIBLE_CUDART, RUNTIME_PREREQUISITE_MISSING and
  // SUBLIBRARY_UNAVAILABLE.
  constexpr std::array broken_installation{3005, 3006, 3008, 3009};
  if (std::count(broken_installation.begin(), broken_installation.end(), status) > 0) return false;
  return status == not_supported_in_8 || status / 1000 * 1000 == not_supported_in_9;
}

}  // namespace

const char* Api::status_name(int status) const {
  const auto get_name =
      reinterpret_cast<decltype(&cudnnGetErrorString)>(symbol("cudnnGetErrorString"));
  return get_name != nullptr ? get_name(static_cast<cudnnStatus_t>(status)) : nullptr;
}

Session::Session(Device& device)
    : api(device.kept<Api>()), side_stream(device.make_stream()), handle(api) {
  api.cudnnCreate(handle.receive());
}

const Session& Session::of(Device& device) {
  const Session& session = device.kept<Session>();
  session.api.cudnnSetStream(session.handle, device.stream());
  return session;
}

std::optional<std::string> refusal_of(const std::function<void()>& work) {
  try {
    work();
    return std::nullopt;
  } catch (const CallFailure& failure) {
    const std::string_view message = failure.what();
    // The driver's statuses share these numbers, and a GPU that has no handle has nothing.
    const bool of_a_layer = message.starts_with("cudnn") && !message.starts_with("cudnnCreate ");
    if (!of_a_layer || !is_refusal(failure.status)) throw;
    return std::string(message);
  }
}

cudnnDataType_t Form::type() const {
  return precision == Precision::fp16   ? CUDNN_DATA_HALF
         : precision == Precision::fp64 ? CUDNN_DATA_DOUBLE
                                        : CUDNN_DATA_FLOAT;
}

Places Form::places(const Shape& shape) const {
  Places all = reference::vector_places(shape.size());
  if (!channels_last) return all;
  const auto channels = static_cast<std::size_t>(shape.c);
  for (std::size_t& place : all) {
    const std::size_t plane = place / shape.plane();
    const std::size_t pixel = plane / channels * shape.plane() + place % shape.plane();
    place = pixel * channels + plane % channels;
  }
  return all;
}

Operand Form::terms(Device& device, const Shape& shape) const {
  return input(device, shape,
               precision == Precision::fp16 ? draw_whole(device.random(), shape.size(), 2)
                                            : draw(device.random(), shape.size()));
}

void add_case(Registry& registry, std::string_view name, std::string_view spec, const Form& form,
              const Check& check) {
  registry.add({fmt::format("cudnn/{}/{}", name, form.name), spec}, [form, check](Device& device) {
    const auto work = [&] { device.note(share_text(check(device, form))); };
    if (form.basic()) {
      work();
    } else if (const auto refusal = refusal_of(work)) {
      throw Skip(fmt::format("needs support for {}: {}", form.name, *refusal));
    }
  });
}

TensorDescriptor describe_tensor(const Api& api, const Shape& shape, const Form& form) {
  TensorDescriptor tensor(api);
  api.cudnnCreateTensorDescriptor(tensor.receive());
  api.cudnnSetTensor4dDescriptor(tensor, form.format(), form.type(), shape.n, shape.c, shape.h,
                                 shape.w);
  return tensor;
}

std::string shape_text(const Shape& shape) {
  return fmt::format("{}x{}x{}x{}", shape.n, shape.c, shape.h, shape.w);
}

void expect_shape(std::string_view what, const Shape& got, const Shape& wanted) {
  expect(got == wanted, "{} is {}, not {}", what, shape_text(got), shape_text(wanted));
}

}  // namespace clvet::cuda::cudnn
