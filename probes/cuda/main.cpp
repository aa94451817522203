// clvet-probe-cuda: loads the CUDA driver and does what the runner asks.
#include <array>
#include <cstdio>
#include <optional>

#include "probes/cuda/listing.hpp"
#include "probes/monitor/monitor.hpp"
#include "probes/protocol/case_server.hpp"
#include "probes/text/wording.hpp"
#include "suites/cuda/harness/add_index.hpp"
#include "suites/cuda/harness/suite.hpp"

namespace clvet::cuda {
namespace {

monitor::Chip chip_of(const Device& device) {
  const auto value = [&device](CUdevice_attribute which) {
    return static_cast<std::uint32_t>(device.attribute(which));
  };
  std::array<char, 32> address{};
  device.api().cuDeviceGetPCIBusId(address.data(), static_cast<int>(address.size()) - 1,
                                   device.id());
  return {.is_integrated = value(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
          .is_nvidia = true,
          .address = lower_case(address.data()),
          .memory = {value(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH),
                     value(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) / 1000},
          .nvidia = NvidiaGpu{static_cast<std::uint32_t>(device.capability()),
                              value(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
                              value(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000}};
}

class Probe {
 public:
  explicit Probe(const RunnerLink& link) : link_(link), watch_{link.note()} {}

  void operator()(const DescribeLoader& /*request*/) const {
    link_.reply(LoaderFacts{.error = "CUDA has no loader"});
  }
  void operator()(const ListDevices& request) { list_devices(link_, driver(), request); }
  void operator()(const ListCases& /*request*/) const {
    link_.reply(CaseServer<Device>::catalogue());
  }
  void operator()(const PrepareBatch& request) { link_.reply(cases_.prepare(request)); }
  void operator()(const RunCase& request) {
    link_.reply(monitor_.run(request.name, [&] { return cases_.run(request); }));
  }
  void operator()(const ProgramRan& /*request*/) const { fail("no program is on trial"); }
  void operator()(const Transcribe& /*request*/) const {
    link_.reply(Transcript{.refusal = "reproducers are written for OpenCL's cases only"});
  }
  void operator()(const TakeBallast& /*request*/) const { link_.reply(Readiness()); }
  void operator()(const Recover& /*request*/) {
    link_.reply(Readiness{device_.value().recover() ? "" : "the context has a sticky error"});
  }

  void operator()(const OpenDevice& request) {
    Readiness readiness;
    try {
      open_device(request.index);
      watch_.record = request.record ? &record_ : nullptr;
      cases_.open(*device_, request, watch_.record);
    } catch (const std::runtime_error& error) {
      readiness.failure = error.what();
    }
    link_.reply(readiness);
  }

  void operator()(const RunFirstKernel& request) {
    FirstKernelRan ran;
    try {
      open_device(request.index);
      const AddIndex kernel(*device_);
      ran.built = true;
      link_.note().set_subject(RunFirstKernel::launching);
      kernel.check(device_->random());
    } catch (const std::runtime_error& error) {
      ran.failure = error.what();
    }
    link_.reply(ran);
  }

 private:
  const Driver& driver() { return driver_ ? *driver_ : driver_.emplace(watch_, link_.library()); }

  void open_device(std::uint32_t index) {
    driver().cuInit(0);
    device_.emplace(driver(), static_cast<int>(index));
  }

  const RunnerLink& link_;
  CallList record_;
  CallWatch watch_;
  std::optional<Driver> driver_;
  std::optional<Device> device_;
  CaseServer<Device> cases_;
  monitor::Monitor monitor_{[this] { return chip_of(device_.value()); }};
};

}  // namespace
}  // namespace clvet::cuda

int main(int argc, char** argv) {
  try {
    clvet::RunnerLink link(argc, argv);
    clvet::cuda::Probe probe(link);
    while (const auto request = link.next_request()) std::visit(probe, *request);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clvet-probe-cuda: %s\n", error.what());
    return 2;
  }
}
