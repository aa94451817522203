#include "suites/opencl/calls/device.hpp"

#include <algorithm>
#include <array>

#include "suites/opencl/calls/status.hpp"

namespace clvet::opencl {
namespace {

/// Bounds a probe's memory: a driver can hold tens of MiB for one program.
constexpr std::size_t programs_kept = 24;
constexpr std::size_t log_limit = 4000;

}  // namespace

Device::Device(Api& api, cl_platform_id platform, cl_device_id id)
    : api_(api), platform_(platform), id_(id) {}

const Context& Device::context() {
  if (context_.get() == nullptr) {
    const std::array<cl_context_properties, 3> properties{
        CL_CONTEXT_PLATFORM, reinterpret_cast<cl_context_properties>(platform_), 0};
    context_ = Context(api_, api_.clCreateContext(in(properties), 1, in(id_), nullptr, nullptr));
  }
  return context_;
}

const Queue& Device::queue() {
  if (queue_.get() == nullptr) queue_ = make_queue();
  return queue_;
}

std::string Device::query_text(cl_device_info name) const {
  return opencl::query_text(api_.clGetDeviceInfo, id_, name);
}

Version Device::version() const { return parse_version(query_text(CL_DEVICE_VERSION)); }

bool Device::has_extension(std::string_view name) const {
  return lists_name(query_text(CL_DEVICE_EXTENSIONS), name);
}

bool Device::has_feature(std::string_view name) const {
  if (version() < Version{3, 0}) return false;
  const auto features = query_list<cl_name_version>(CL_DEVICE_OPENCL_C_FEATURES);
  return std::any_of(features.begin(), features.end(), [name](const cl_name_version& feature) {
    return name == std::string_view(feature.name, strnlen(feature.name, sizeof feature.name));
  });
}

bool Device::is_embedded() const { return query_text(CL_DEVICE_PROFILE) == "EMBEDDED_PROFILE"; }

void Device::require_version(Version least) const {
  require(version() >= least, fmt::format("OpenCL {}.{}", least.major_number, least.minor_number));
}

void Device::require_extension(std::string_view name) const {
  require(has_extension(name), name);
  exercises(name);
}

void Device::require_compiler() const {
  require(query<cl_bool>(CL_DEVICE_COMPILER_AVAILABLE) != CL_FALSE, "CL_DEVICE_COMPILER_AVAILABLE");
}

Queue Device::make_queue(cl_command_queue_properties properties) {
  return Queue(api_, api_.clCreateCommandQueue(context(), id_, properties));
}

Buffer Device::make_buffer(cl_mem_flags flags, std::size_t size, Parameter<void*> host) {
  return Buffer(api_, api_.clCreateBuffer(context(), flags, size, host));
}

Program Device::build(std::string_view source, const std::string& options) {
  require_compiler();
  const std::string terminated(source);
  const char* start = terminated.c_str();
  Program program(api_, api_.clCreateProgramWithSource(context(), 1, in(start), nullptr));
  const cl_int status =
      api_.clBuildProgram.status(program, 1, in(id_), text(options), nullptr, nullptr);
  if (status == CL_SUCCESS) return program;
  std::string log;
  try {
    log = opencl::query_text(api_.clGetProgramBuildInfo, program.get(), id_, CL_PROGRAM_BUILD_LOG);
  } catch (const Failure& failure) {
    log = fmt::format("no build log: {}", failure.what());
  }
  throw WrongStatus(
      fmt::format("clBuildProgram returned {}\n{}", status_text(status), log.substr(0, log_limit)),
      {CL_SUCCESS}, "build");
}

std::shared_ptr<const Program> Device::cached_program(std::string_view source,
                                                      const std::string& options) {
  const auto found = std::find_if(programs_.begin(), programs_.end(), [&](const auto& kept) {
    return kept.source == source && kept.options == options;
  });
  if (found != programs_.end()) {
    programs_.splice(programs_.begin(), programs_, found);
  } else {
    CachedProgram made{std::string(source), options};
    try {
      made.program = std::make_shared<const Program>(build(source, options));
    } catch (const CallFailure&) {
      throw;  // Not the compiler's verdict on this source.
    } catch (const Failure& failure) {
      made.failure = failure.what();
    }
    programs_.push_front(std::move(made));
    if (programs_.size() > programs_kept) programs_.pop_back();
  }
  if (!programs_.front().program)
    throw WrongStatus(programs_.front().failure, {CL_SUCCESS}, "build");
  return programs_.front().program;
}

void Device::settle() {
  if (queue_.get() != nullptr) queue_.finish();
}

bool Device::recover() {
  if (context_.get() == nullptr) return true;
  try {
    if (queue_.get() != nullptr) static_cast<void>(api_.clFinish.status(queue_));
    queue_ = Queue();
    static_cast<void>(queue().read(upload(Bytes(4)), 4));
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace clvet::opencl
