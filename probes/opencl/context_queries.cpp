#include "probes/opencl/context_queries.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include "probes/opencl/property_table.hpp"
#include "suites/opencl/harness/image_formats.hpp"

namespace clvet::opencl {
namespace {

struct Access {
  std::string_view name;
  cl_mem_flags flags;
  Version since;
};

constexpr std::array<Access, 4> accesses{{
    {"read-only", CL_MEM_READ_ONLY, {1, 0}},
    {"write-only", CL_MEM_WRITE_ONLY, {1, 0}},
    {"read-write", CL_MEM_READ_WRITE, {1, 0}},
    {"kernel-read-and-write", CL_MEM_KERNEL_READ_AND_WRITE, {2, 0}},
}};

/// Unless the device says that it lacks the capability.
bool may_have(const Properties& properties, std::string_view capability) {
  const bool* stated = properties.find<bool>(capability);
  return stated == nullptr || *stated;
}

/// clGetSupportedImageFormats in the shape of the other queries, with the image type as the name.
InfoCall format_call(Device& device, cl_mem_flags access) {
  return [&device, access](cl_uint type, std::span<std::uint8_t> value, std::size_t& size) {
    const std::span formats(reinterpret_cast<cl_image_format*>(value.data()),
                            value.size() / sizeof(cl_image_format));
    auto count = static_cast<cl_uint>(formats.size());
    device.api().clGetSupportedImageFormats(device.context(), access, type, count, out(formats),
                                            out(count));
    size = count * sizeof(cl_image_format);
  };
}

PropertyValue format_names(Answer answer) {
  std::vector<std::string> names;
  for (const cl_image_format& format : elements_in<cl_image_format>(answer)) {
    names.push_back(images::format_text(format));
  }
  return names;
}

std::uint64_t group_size_multiple(Device& device) {
  Api& api = device.api();
  const char* source = "kernel void one(global int* a) { *a = 1; }";
  const Program program(api,
                        api.clCreateProgramWithSource(device.context(), 1, in(source), nullptr));
  api.clBuildProgram(program, 0, nullptr, text(""), nullptr, nullptr);
  return query<std::size_t>(api.clGetKernelWorkGroupInfo, program.kernel("one").get(), device.id(),
                            CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
}

class ContextQueries {
 public:
  ContextQueries(Api& api, const FoundDevice& found)
      : containment_(found.containment),
        listed_(*found.listed),
        device_(std::make_unique<Device>(api, found.platform, found.id)),
        no_context_(containment_.attempt("a context", [this] { device_->context(); })) {}

  ~ContextQueries() {
    containment_.attempt("the context's release", [this] { device_.reset(); });
    // If the release is lost, the context must stay.
    static_cast<void>(device_.release());
  }

  void add_image_formats() {
    AnswerRoom room;
    for (const images::ImageType& type : images::image_types) {
      for (const Access& access : accesses) {
        const Condition condition{std::max(type.since, access.since)};
        add(listed_.image_formats, fmt::format("{}/{}", type.name, access.name), condition,
            [&] { return format_names(room.fetch(format_call(*device_, access.flags), type.id)); });
      }
    }
  }

  void add_group_size_multiple() {
    add(listed_.properties, "CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE", since(1, 1),
        [this] { return group_size_multiple(*device_); });
  }

 private:
  void add(Properties& properties, const std::string& name, const Condition& condition,
           const std::function<PropertyValue()>& query) const {
    const Applies applicable = applies(condition, listed_.properties);
    if (applicable == Applies::no) return;
    PropertyValue value = no_context_ ? *no_context_ : containment_.value_of(name, query);
    if (is_listed(applicable, value)) properties.entries.push_back({name, std::move(value)});
  }

  const Containment& containment_;
  ListedDevice& listed_;
  std::unique_ptr<Device> device_;
  std::optional<QueryError> no_context_;
};

}  // namespace

void add_context_queries(Api& api, const FoundDevice& found) {
  const Properties& known = found.listed->properties;
  const bool formats = may_have(known, "CL_DEVICE_IMAGE_SUPPORT");
  // Even a cached build costs more than all the other queries together, and from OpenCL 3.0 on
  // the device gives its preferred multiple without a kernel.
  const bool kernel =
      may_have(known, "CL_DEVICE_COMPILER_AVAILABLE") &&
      known.find<std::uint64_t>("CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE") == nullptr;
  if (!formats && !kernel) return;
  ContextQueries queries(api, found);
  if (formats) queries.add_image_formats();
  if (kernel) queries.add_group_size_multiple();
}

}  // namespace clvet::opencl
