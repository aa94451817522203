// The events of async copies: shared, handed on, waited for in a list, and made anew in a loop.
#include "suites/opencl/kernels/async_events.cl.hpp"
#include "suites/opencl/kernels/group_kernels.hpp"

namespace clvet::opencl {
namespace {

void declare(Registry& registry) {
  registry.add(group_batch("kernels/async-copy/events", R"(OpenCL C, "wait_group_events")",
                           embedded::async_events_cl,
                           {
                               {"shared", "shared_event", mixes({40}), {7, 5, 3}},
                               {"returned", "returned_event", mixes({40})},
                               {"list", "event_list", mixes({40})},
                               {"loop", "round_trips", mixes({40, 40, 40})},
                           }));
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl
