// One command of any kind, with queues and memory of its own and a result that can be checked.
#pragma once

#include <array>
#include <list>

#include "suites/opencl/events/commands.hpp"
#include "suites/opencl/harness/gate.hpp"

namespace clvet::opencl::events {

using WaitList = std::vector<cl_event>;

class StagedCommand {
 public:
  StagedCommand(Device& device, const CommandKind& kind,
                cl_command_queue_properties properties = 0);
  StagedCommand(const StagedCommand&) = delete;
  StagedCommand& operator=(const StagedCommand&) = delete;
  /// Finishes both queues before it frees what their commands use.
  ~StagedCommand();

  const Queue& queue() const { return queue_; }
  const Queue& other_queue() const { return other_queue_; }
  /// In the order in which to flush them.
  std::array<cl_command_queue, 2> queues() const { return {other_queue_, queue_}; }

  /// Enqueues a write that the command's result depends on. It replaces the command's source, or if
  /// that is on the host, its destination. So the result is wrong if the command overtakes it.
  Event enqueue_prerequisite(const Queue& on, WaitList after);
  Event enqueue(WaitList after = {}, cl_bool blocking = CL_FALSE);

  /// Hands the host's source back to the application, as a blocking write does.
  void reuse_source();
  /// Call it when the command is complete. A result on the host is checked with no further wait.
  void expect_done();
  /// The counterpart, for a command whose result is on the host.
  void expect_not_done() const;

 private:
  Event issue(const CommandKind& kind, Operands& with, const Queue& on, WaitList after,
              cl_bool blocking);
  Event upload(const Buffer& object, Place place, Bytes bytes, const Queue& on, WaitList after);
  Bytes download(const Buffer& object, Place place);
  void warm_up_kernel();
  void map_destination();

  Device& device_;
  const CommandKind& kind_;
  Queue queue_;
  Queue other_queue_;
  Bytes payload_;
  Bytes poison_;
  Operands operands_;
  std::list<Operands> transfers_;  ///< Of the reads and writes around the command.
};

}  // namespace clvet::opencl::events
