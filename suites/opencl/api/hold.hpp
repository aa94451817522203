// Commands that would touch memory which the case does not own, if a driver ran them.
//
// Such a command goes into a queue of its own, without blocking, behind a user event that is never
// set. Failing the event would not do: some drivers then run the command all the same, and others
// crash. If the driver accepts the command, the stage is stranded, and the probe ends with the
// case.
#pragma once

#include <functional>
#include <string_view>

#include "suites/opencl/api/stage.hpp"

namespace clvet::opencl::host_api {

/// The arguments that hold a command back.
struct Hold {
  cl_command_queue queue;
  /// The whole wait list.
  cl_event gate;
  Parameter<cl_event*> event = nullptr;
};

/// Enqueues one command without blocking, and gives its status.
using HeldCommand = std::function<cl_int(const Hold&)>;

/// Whether the driver leaves a valid command of that function alone while its user event is unset.
bool holds_back(Stage& stage, std::string_view function, const HeldCommand& valid);

/// The status of the invalid command, which never runs. Skips the case unless `holds_back`.
cl_int issue_held(Stage& stage, std::string_view function, const HeldCommand& valid,
                  const HeldCommand& invalid);

}  // namespace clvet::opencl::host_api
