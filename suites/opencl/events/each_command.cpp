// What holds for every kind of command: what makes it wait, and what its event says.
#include "suites/opencl/events/staged_command.hpp"

namespace clvet::opencl::events {
namespace {

constexpr std::string_view order_spec = R"(OpenCL API, "Execution Model")";

void expect_held(Gate& gate, StagedCommand& command, const Event& done) {
  gate.expect_holds("the command", std::array{done.get()}, command.queues());
  command.expect_done();
}

void waits_for_a_user_event(Device& device, const CommandKind& kind) {
  StagedCommand command(device, kind);
  Gate gate(device);
  expect_held(gate, command, command.enqueue({gate.get()}));
}

/// Of the list's other entries, one is complete from the start and the rest soon after.
template <std::size_t Position, std::size_t Length>
void waits_for_one_of_several(Device& device, const CommandKind& kind) {
  StagedCommand command(device, kind);
  Gate gate(device);
  std::list<Gate> others;
  WaitList list;
  while (list.size() + 1 < Length) list.push_back(others.emplace_back(device).get());
  others.front().open();
  const Event before = command.enqueue_prerequisite(command.other_queue(), {gate.get()});
  list.insert(list.begin() + Position, before);
  const Event done = command.enqueue(list);
  for (Gate& other : others) {
    if (!other.is_open()) other.open();
  }
  expect_held(gate, command, done);
}

template <cl_command_queue_properties Properties>
void waits_for_a_command(Device& device, const CommandKind& kind) {
  StagedCommand command(device, kind, Properties);
  Gate gate(device);
  const Queue& on = Properties == 0 ? command.other_queue() : command.queue();
  // The prerequisite's event is released at once: the wait list must keep it alive.
  const Event done = command.enqueue({command.enqueue_prerequisite(on, {gate.get()})});
  expect_held(gate, command, done);
}

void waits_its_turn(Device& device, const CommandKind& kind) {
  StagedCommand command(device, kind);
  Gate gate(device);
  const Event before = command.enqueue_prerequisite(command.queue(), {gate.get()});
  expect_held(gate, command, command.enqueue());
}

/// Older versions of the spec let a blocking write return once it has copied its source.
void blocks(Device& device, const CommandKind& kind) {
  StagedCommand command(device, kind);
  Gate gate(device);
  const Event before = command.enqueue_prerequisite(command.other_queue(), {gate.get()});
  const auto call = [&] {
    device.api().clFlush(command.other_queue());
    command.enqueue({before}, CL_TRUE);
    command.reuse_source();
  };
  if (kind.from == Place::host) {
    gate.open_during(call);
  } else {
    gate.expect_blocks(fmt::format("a blocking {}", kind.name), call);
  }
  command.expect_done();
}

void reports_its_type(Device& device, const CommandKind& kind) {
  StagedCommand command(device, kind);
  const Event done = command.enqueue();
  for (const char* when : {"before", "after"}) {
    const auto type = done.query<cl_command_type>(CL_EVENT_COMMAND_TYPE);
    if (type != kind.type) {
      fail_on_value(fmt::format("CL_EVENT_COMMAND_TYPE is {:#x} {} the wait, not {:#x}", type, when,
                                kind.type),
                    bytes_at(&type), 0, bytes_at(&kind.type), number_of<cl_command_type>);
    }
    wait_for(done);
  }
}

void reports_its_state(Device& device, const CommandKind& kind) {
  StagedCommand command(device, kind);
  const Event done = command.enqueue();
  wait_for(done);
  expect_status("the status after clWaitForEvents", done, CL_COMPLETE);
  expect_equal("CL_EVENT_COMMAND_QUEUE", done.query<cl_command_queue>(CL_EVENT_COMMAND_QUEUE),
               command.queue().get());
  expect_equal("CL_EVENT_CONTEXT", done.query<cl_context>(CL_EVENT_CONTEXT),
               device.context().get());
  expect(done.query<cl_uint>(CL_EVENT_REFERENCE_COUNT) != 0, "CL_EVENT_REFERENCE_COUNT is 0");
  command.expect_done();
}

void declare_kind(Registry& registry, const CommandKind& kind) {
  const auto add = [&](std::string_view group, std::string_view variant, std::string_view spec,
                       void (*check)(Device&, const CommandKind&)) {
    const bool basic = kind.name == "copy-buffer" && (group == "query" || variant == "/user-event");
    registry.add({fmt::format("events/{}/{}{}", group, kind.name, variant), spec,
                  basic ? Level::smoke : Level::standard,
                  [&kind, variant](Device& device) {
                    kind.require_on(device);
                    if (variant == "/out-of-order") require_out_of_order(device);
                  }},
                 [&kind, check](Device& device) { check(device, kind); });
  };
  add("query", "/type", event_spec, reports_its_type);
  add("query", "/state", event_spec, reports_its_state);
  add("wait-list", "/user-event", order_spec, waits_for_a_user_event);
  add("wait-list", "/other-queue", order_spec, waits_for_a_command<0>);
  add("wait-list", "/out-of-order", order_spec,
      waits_for_a_command<CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE>);
  add("wait-list", "/first-of-several", order_spec, waits_for_one_of_several<0, 3>);
  add("wait-list", "/middle-of-several", order_spec, waits_for_one_of_several<1, 3>);
  add("wait-list", "/last-of-many", order_spec, waits_for_one_of_several<66, 67>);
  add("in-order", "", order_spec, waits_its_turn);
  if (kind.from == Place::host || kind.to == Place::host || kind.to == Place::mapping) {
    add("blocking", "", R"(OpenCL API, "Synchronization")", blocks);
  }
}

void declare(Registry& registry) {
  for (const CommandKind& kind : command_kinds()) declare_kind(registry, kind);
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::events
