// clvet-probe-opencl: loads one ICD and does what the runner asks.
#include <cstdio>
#include <optional>

#include "probes/opencl/ballast.hpp"
#include "probes/opencl/chip.hpp"
#include "probes/opencl/driver.hpp"
#include "probes/opencl/first_kernel.hpp"
#include "probes/opencl/listing.hpp"
#include "probes/protocol/case_server.hpp"
#include "probes/protocol/runner_link.hpp"
#include "probes/repro/reduction.hpp"
#include "probes/repro/tracer.hpp"
#include "suites/opencl/harness/job_batch.hpp"

namespace clvet::opencl {
namespace {

class Probe {
 public:
  explicit Probe(RunnerLink& link) : link_(link) {}

  void operator()(const DescribeLoader& /*request*/) const {
    link_.reply(SystemLoader(link_.note()).describe());
  }
  void operator()(const ListDevices& request) const { list_devices(link_, request); }
  void operator()(const ListCases& /*request*/) const {
    link_.reply(CaseServer<Device>::catalogue());
  }
  void operator()(const PrepareBatch& request) {
    if (!request.jobs.empty()) {
      std::vector<Case> proposed;
      for (const std::string& name : request.cases)
        proposed.push_back({name, generate::generated_rule});
      cases_.adopt(job_batch(proposed, [jobs = request.jobs](std::size_t i) { return jobs[i]; }));
    }
    link_.reply(cases_.prepare(request));
  }
  void operator()(const RunCase& request) {
    link_.reply(monitor_.run(request.name, [&] { return cases_.run(request); }));
  }
  void operator()(const Transcribe& request) const {
    link_.reply(repro::transcribe(request, [this](const std::string& program) {
      link_.reply(Transcript{.program = program, .is_trial = true});
      return std::get<ProgramRan>(link_.next_request().value());
    }));
  }
  void operator()(const ProgramRan& /*request*/) const { fail("no program is on trial"); }
  void operator()(const Recover& /*request*/) {
    const bool usable = !cases_.is_stranded() && device_.value().recover();
    link_.reply(Readiness{usable ? "" : "the context is lost"});
  }

  void operator()(const TakeBallast& /*request*/) {
    Readiness readiness;
    try {
      if (Ballast::helps(device_.value())) ballast_.emplace(*device_);
    } catch (const std::runtime_error& error) {
      readiness.failure = error.what();
    }
    link_.reply(readiness);
  }

  void operator()(const OpenDevice& request) {
    Readiness readiness;
    try {
      open_device(request.index, request.lost, Scope::alone);
      CallRecord* record = request.record ? &record_ : nullptr;
      if (!request.trace.empty()) {
        record = &tracer_.emplace(request.trace, device_->platform(), device_->id());
      }
      driver_->api().watch.record = record;
      cases_.open(*device_, request, record);
    } catch (const std::runtime_error& error) {
      readiness.failure = error.what();
    }
    link_.reply(readiness);
  }

  void operator()(const RunFirstKernel& request) {
    FirstKernelRan ran;
    try {
      open_device(request.index, {}, request.scope);
      ran = run_first_kernel(*device_, request.content);
    } catch (const Skip&) {
      // A device with no compiler has no first kernel.
    } catch (const std::runtime_error& error) {
      ran.failure = error.what();
    }
    link_.reply(ran);
  }

 private:
  void open_device(std::size_t index, const std::map<std::string, std::string>& lost, Scope scope) {
    const Containment containment(link_.note(), lost);
    const Driver& driver = driver_.emplace(link_.library(), link_.note(), scope);
    for (std::size_t platform = 0; platform < driver.platforms().size(); ++platform) {
      const std::vector<cl_device_id> devices = device_list(driver, platform, containment).ids;
      if (index < devices.size()) {
        device_.emplace(driver.api(), driver.platforms()[platform], devices[index]);
        return;
      }
      index -= devices.size();
    }
    fail("the driver no longer offers this device");
  }

  RunnerLink& link_;
  CallList record_;
  std::optional<repro::Tracer> tracer_;
  std::optional<Driver> driver_;
  std::optional<Device> device_;
  std::optional<Ballast> ballast_;
  CaseServer<Device> cases_;
  monitor::Monitor monitor_{[this] { return chip_of(device_.value()); }};
};

}  // namespace
}  // namespace clvet::opencl

int main(int argc, char** argv) {
  try {
    clvet::RunnerLink link(argc, argv);
    clvet::opencl::Probe probe(link);
    while (const auto request = link.next_request()) std::visit(probe, *request);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "clvet-probe-opencl: %s\n", error.what());
    return 2;
  }
}
