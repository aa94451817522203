#include "suites/opencl/api/hold.hpp"

#include "suites/opencl/calls/replay.hpp"
#include "suites/opencl/harness/gate.hpp"

namespace clvet::opencl::host_api {
namespace {

/// The queue is not flushed, as that of an invalid command never is.
bool stays_queued(Stage& stage, const HeldCommand& valid) {
  const AllowedStatuses valid_calls(stage.api);
  // Clover crashes on an unmap once the queue of the map is gone, so the stage keeps it.
  const Queue& queue = stage.own_queue();
  const FinishOnExit finish(queue);
  Event command(stage.api);
  const events::Gate gate(stage.device);
  if (valid({queue, gate.get(), command.receive()}) != CL_SUCCESS) return false;
  events::let_driver_run();
  const cl_int status = events::status_of(stage.api, command);
  return status == CL_QUEUED || status == CL_SUBMITTED;
}

}  // namespace

bool holds_back(Stage& stage, std::string_view function, const HeldCommand& valid) {
  if (!stage.held_back.contains(function)) {
    const bool has_user_events = stage.device.version() >= Version{1, 1};
    stage.held_back.emplace(function, has_user_events && stays_queued(stage, valid));
  }
  return stage.held_back.at(function);
}

cl_int issue_held(Stage& stage, std::string_view function, const HeldCommand& valid,
                  const HeldCommand& invalid) {
  require(holds_back(stage, function, valid),
          fmt::format("a driver that holds {} back behind a user event", function));
  const cl_int status = invalid({stage.own_queue(), stage.user_event(CL_SUBMITTED)});
  if (status >= CL_SUCCESS) stage.stranded = true;
  return status;
}

}  // namespace clvet::opencl::host_api
