// A registered event callback, and what the driver has called it with.
#pragma once

#include "suites/opencl/harness/gate.hpp"

namespace clvet::opencl::events {

class CallbackRecord {
 public:
  CallbackRecord(const Event& event, cl_int status);

  void expect_not_called() const;
  /// Waits for the call, checks its event, and gives its status.
  cl_int await() const;
  /// Call it when the driver has had time for a second call.
  void expect_called_once() const;

 private:
  struct Calls;
  static void CL_CALLBACK notify(cl_event event, cl_int status, void* data);

  Calls& calls_;
  cl_event event_;
  cl_int status_;
};

}  // namespace clvet::opencl::events
