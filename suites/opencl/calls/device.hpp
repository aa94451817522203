// The device that a case runs on: what it can do, and a context and a queue to do it with.
#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "suites/framework/trial.hpp"
#include "suites/opencl/calls/queue.hpp"
#include "suites/opencl/calls/version.hpp"

namespace clvet::opencl {

class Device : public Trial {
 public:
  Device(Api& api, cl_platform_id platform, cl_device_id id);

  Api& api() const { return api_; }
  cl_platform_id platform() const { return platform_; }
  cl_device_id id() const { return id_; }
  /// Made at first use, and shared by the cases of one probe.
  const Context& context();
  /// In order, without profiling. The framework finishes it after each case.
  const Queue& queue();

  template <typename T>
  T query(cl_device_info name) const {
    return opencl::query<T>(api_.clGetDeviceInfo, id_, name);
  }
  template <typename T>
  std::vector<T> query_list(cl_device_info name) const {
    return opencl::query_list<T>(api_.clGetDeviceInfo, id_, name);
  }
  std::string query_text(cl_device_info name) const;

  Version version() const;
  bool has_extension(std::string_view name) const;
  /// An optional feature of OpenCL C 3.0, such as `__opencl_c_3d_image_writes`.
  bool has_feature(std::string_view name) const;
  bool is_embedded() const;
  bool is_nvidia() const { return has_extension("cl_nv_device_attribute_query"); }
  bool has_int64() const { return !is_embedded() || has_extension("cles_khr_int64"); }

  /// These skip the case, naming what is missing.
  void require_version(Version least) const;
  void require_extension(std::string_view name) const;
  void require_compiler() const;

  Queue make_queue(cl_command_queue_properties properties = 0);
  Buffer make_buffer(cl_mem_flags flags, std::size_t size, Parameter<void*> host = nullptr);
  /// A read-write buffer that holds the values of a container or a span.
  template <typename Values>
  Buffer upload(const Values& values) {
    Buffer buffer = make_buffer(CL_MEM_READ_WRITE, std::span(values).size_bytes());
    queue().write(buffer, values);
    return buffer;
  }

  /// Builds a program, or fails with the build log.
  Program build(std::string_view source, const std::string& options = "");
  /// The same, but the most recent programs are kept, so that cases can share one.
  std::shared_ptr<const Program> cached_program(std::string_view source,
                                                const std::string& options = "");

  /// Called after each case: waits for the commands that it left in the queue.
  void settle();
  /// Called after a failure. False when the context is lost, and only a new probe can go on.
  bool recover();

 private:
  struct CachedProgram {
    std::string source;
    std::string options;
    std::shared_ptr<const Program> program;
    std::string failure;  ///< Why there is no program, so that it is not built again and again.
  };

  Api& api_;
  cl_platform_id platform_;
  cl_device_id id_;
  Context context_;
  Queue queue_;
  std::list<CachedProgram> programs_;
};

}  // namespace clvet::opencl
