// Logs how long each launch lasts, and poses as a GPU on which launches last long.
#include <fcntl.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "tests/faulty_icd/script.hpp"

namespace faulty {
namespace {

using std::size_t;

struct Launch {
  cl_command_queue queue;
  cl_kernel kernel;
  std::string name;
  size_t items = 1;
  size_t groups = 1;  ///< As many as the work-items where the driver chooses.
};

using Enqueue = std::function<cl_int(cl_event* done)>;

/// `wrap(launch, enqueue, done)` takes the place of each clEnqueueNDRangeKernel.
template <typename Wrap>
void intercept_launches(Table& table, Wrap wrap) {
  intercept<&Table::clEnqueueNDRangeKernel>(
      table, [&table, wrap](auto& real, cl_command_queue queue, cl_kernel kernel,
                            cl_uint dimensions, auto offset, auto global, auto local, cl_uint count,
                            const cl_event* list, cl_event* done) {
        const Enqueue enqueue = [&](cl_event* event) {
          return real(queue, kernel, dimensions, offset, global, local, count, list, event);
        };
        if (kernel == nullptr || global == nullptr || dimensions > 3) return enqueue(done);
        std::array<char, 512> name{'?'};
        table.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, name.size(), name.data(), nullptr);
        Launch launch{queue, kernel, name.data()};
        for (cl_uint axis = 0; axis < dimensions; ++axis) {
          launch.items *= global[axis];
          launch.groups *= global[axis] / (local == nullptr ? 1 : std::max<size_t>(local[axis], 1));
        }
        return wrap(launch, enqueue, done);
      });
}

/// Gives the event to the caller, if it asked for one.
void hand_over(Table& table, cl_event event, cl_event* done) {
  if (done != nullptr) {
    *done = event;
  } else {
    table.clReleaseEvent(event);
  }
}

void profile_every_queue(Table& table) {
  intercept<&Table::clCreateCommandQueue>(
      table,
      [](auto& real, auto context, auto device, cl_command_queue_properties asked, auto status) {
        return real(context, device, asked | CL_QUEUE_PROFILING_ENABLE, status);
      });
}

class LaunchLog {
 public:
  LaunchLog(Table& table, const std::string& path)
      : table_(table), file_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600)) {
    if (file_ < 0) bad_script("cannot write " + path);
    // The stamps as they are before the faults of later lines.
    constexpr auto entry = &Table::clGetEventProfilingInfo;
    intercept<entry>(table, [](auto& real, auto... arguments) { return real(arguments...); });
    read_stamp_ = Hook<entry, decltype(Table::clGetEventProfilingInfo)>::current();
  }

  cl_int add(const Launch& launch, const Enqueue& enqueue, cl_event* done) {
    cl_event event = nullptr;
    const cl_int status = enqueue(&event);
    if (status != CL_SUCCESS || event == nullptr) return status;
    table_.clRetainEvent(event);
    hand_over(table_, event, done);
    const std::lock_guard lock(mutex_);
    pending_.emplace_back(launch, event);
    return status;
  }

  void write_those_done() {
    const std::lock_guard lock(mutex_);
    std::erase_if(pending_, [this](const std::pair<Launch, cl_event>& entry) {
      const auto& [launch, event] = entry;
      cl_int status = CL_QUEUED;
      table_.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                            nullptr);
      if (status > CL_COMPLETE) return false;
      cl_ulong start = 0;
      cl_ulong end = 0;
      if (read_stamp_(event, CL_PROFILING_COMMAND_START, sizeof start, &start, nullptr) == 0 &&
          read_stamp_(event, CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr) == 0) {
        dprintf(file_, "%.9f %zu %s\n", static_cast<double>(end - start) * 1e-9, launch.items,
                launch.name.c_str());
      }
      table_.clReleaseEvent(event);
      return true;
    });
  }

 private:
  Table& table_;
  int file_;
  std::function<cl_int(cl_event, cl_profiling_info, size_t, void*, size_t*)> read_stamp_;
  std::mutex mutex_;
  std::vector<std::pair<Launch, cl_event>> pending_;
};

void log_launches(Table& table, const std::string& path) {
  // Never destroyed: drivers make calls while the process exits.
  static auto* log = new LaunchLog(table, path);
  profile_every_queue(table);
  intercept_launches(table, [](auto&&... arguments) { return log->add(arguments...); });
  // Not in a callback, which may come after the process has ended.
  const auto then_write = [](auto& real, auto... arguments) {
    const cl_int status = real(arguments...);
    log->write_those_done();
    return status;
  };
  intercept<&Table::clFinish>(table, then_write);
  intercept<&Table::clReleaseCommandQueue>(table, then_write);
}

/// Follows each launch with a native kernel that sleeps, and gives out that one's event.
class SlowGpu {
 public:
  /// For each work-item, and for each unit of a `uint` argument if one is named.
  struct Cost {
    std::string prefix;
    double seconds;
    std::optional<cl_uint> argument;
  };

  static SlowGpu& on(Table& table) {
    static auto* gpu = new SlowGpu(table);
    return *gpu;
  }

  void slow_down(double factor) { factor_ = factor; }
  void set_budget(double seconds) { budget_ = seconds; }
  void charge(Cost cost) { costs_.push_back(std::move(cost)); }

 private:
  struct Delay {
    const SlowGpu* gpu = nullptr;
    /// That its groups can keep busy.
    double threads = 1;
    std::atomic<double> processor_start;
    std::atomic<double> start;
    std::atomic<double> seconds;
    std::thread::id enqueuer = std::this_thread::get_id();
  };

  struct Posed {
    const Delay* delay;
    int references = 1;
  };

  explicit SlowGpu(Table& table) : table_(table) {
    pthread_getcpuclockid(pthread_self(), &host_clock_);
    plant_lie(table, {"device-type", std::to_string(CL_DEVICE_TYPE_GPU)});
    intercept_launches(table, [this](auto&&... arguments) { return delay(arguments...); });
    intercept<&Table::clSetKernelArg>(
        table, [this](auto& real, cl_kernel kernel, cl_uint index, size_t size, const void* value) {
          if (size == sizeof(cl_uint) && value != nullptr) {
            const std::lock_guard lock(mutex_);
            std::memcpy(&arguments_[{kernel, index}], value, size);
          }
          return real(kernel, index, size, value);
        });
    disguise_events();
  }

  static double read(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
  }

  double drivers_processor_seconds() const {
    const double host = read(host_clock_);
    return read(CLOCK_PROCESS_CPUTIME_ID) - host;
  }

  static void mark_start(Delay& delay) {
    delay.processor_start = delay.gpu->drivers_processor_seconds();
    delay.start = read(CLOCK_MONOTONIC);
  }

  /// pocl calls it after compiling, in the thread that starts the launch, unless that is past.
  static void CL_CALLBACK note_start(cl_event /*event*/, cl_int /*status*/, void* data) {
    Delay& delay = *static_cast<Delay*>(data);
    if (delay.enqueuer != std::this_thread::get_id()) mark_start(delay);
  }

  static void CL_CALLBACK linger(void* arguments) {
    Delay& delay = **static_cast<Delay**>(arguments);
    // Load inflates the duration, and the process's other threads inflate the processor time.
    const double spent =
        std::min(read(CLOCK_MONOTONIC) - delay.start,
                 (delay.gpu->drivers_processor_seconds() - delay.processor_start) / delay.threads);
    delay.seconds += delay.gpu->factor_ * std::max(spent, 0.0);
    std::this_thread::sleep_for(std::chrono::duration<double>(delay.seconds.load()));
  }

  Delay& plan(const Launch& launch) {
    const size_t threads =
        std::clamp<size_t>(launch.groups, 1, std::max(std::thread::hardware_concurrency(), 1U));
    const std::lock_guard lock(mutex_);
    double seconds = 0;
    for (const Cost& cost : costs_) {
      if (!launch.name.starts_with(cost.prefix)) continue;
      seconds += cost.seconds * static_cast<double>(launch.items) *
                 (cost.argument ? arguments_[{launch.kernel, *cost.argument}] : 1);
    }
    Delay& delay = delays_.emplace_back();
    delay.gpu = this;
    delay.threads = static_cast<double>(threads);
    delay.seconds = seconds;
    mark_start(delay);
    return delay;
  }

  cl_int delay(const Launch& launch, const Enqueue& enqueue, cl_event* done) {
    if (budget_ < 0) return CL_OUT_OF_RESOURCES;
    Delay* planned = &plan(launch);
    budget_ -= planned->seconds;
    cl_event ran = nullptr;
    if (const cl_int status = enqueue(&ran); status != CL_SUCCESS) return status;
    table_.clSetEventCallback(ran, CL_RUNNING, note_start, planned);
    const cl_int status =
        table_.clEnqueueNativeKernel(launch.queue, linger, static_cast<void*>(&planned),
                                     sizeof(void*), 0, nullptr, nullptr, 1, &ran, done);
    table_.clReleaseEvent(ran);
    const std::lock_guard lock(mutex_);
    if (status == CL_SUCCESS && done != nullptr) posed_[*done] = {planned};
    return status;
  }

  /// Null for the events of other commands.
  const Delay* delay_of(cl_event event, int more_references = 0) {
    const std::lock_guard lock(mutex_);
    const auto found = posed_.find(event);
    if (found == posed_.end()) return nullptr;
    const Delay* delay = found->second.delay;
    if ((found->second.references += more_references) == 0) posed_.erase(found);
    return delay;
  }

  void disguise_events() {
    const auto counting = [this](int change) {
      return [this, change](auto& real, cl_event event) {
        delay_of(event, change);
        return real(event);
      };
    };
    intercept<&Table::clRetainEvent>(table_, counting(1));
    intercept<&Table::clReleaseEvent>(table_, counting(-1));
    intercept<&Table::clGetEventInfo>(table_, [this](auto& real, cl_event event, cl_event_info name,
                                                     size_t size, void* value, size_t* returned) {
      const cl_int status = real(event, name, size, value, returned);
      if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_TYPE && value != nullptr &&
          delay_of(event) != nullptr) {
        *static_cast<cl_command_type*>(value) = CL_COMMAND_NDRANGE_KERNEL;
      }
      return status;
    });
    // A sleep may last longer than was asked.
    intercept<&Table::clGetEventProfilingInfo>(
        table_, [this](auto& real, cl_event event, cl_profiling_info name, size_t size, void* value,
                       size_t* returned) {
          const Delay* delay = name == CL_PROFILING_COMMAND_END ? delay_of(event) : nullptr;
          if (delay == nullptr || value == nullptr) return real(event, name, size, value, returned);
          const cl_int status = real(event, CL_PROFILING_COMMAND_START, size, value, returned);
          if (status == CL_SUCCESS) {
            *static_cast<cl_ulong*>(value) += static_cast<cl_ulong>(delay->seconds * 1e9);
          }
          return status;
        });
  }

  Table& table_;
  clockid_t host_clock_{};
  double factor_ = 0;
  std::atomic<double> budget_ = HUGE_VAL;
  std::vector<Cost> costs_;
  std::mutex mutex_;
  std::map<std::pair<cl_kernel, cl_uint>, cl_uint> arguments_;
  std::deque<Delay> delays_;
  std::map<cl_event, Posed> posed_;
};

}  // namespace

bool plant_launch_timing(Table& table, const Line& line) {
  if (line[0] == "log-launches") {
    log_launches(table, line[1]);
  } else if (line[0] == "slow-gpu") {
    SlowGpu::on(table).slow_down(std::stod(line[1]));
  } else if (line[0] == "launch-budget") {
    SlowGpu::on(table).set_budget(std::stod(line[1]));
  } else if (line[0] == "launch-cost") {
    SlowGpu::Cost cost{line[1], std::stod(line.at(2))};
    if (line.size() > 3) cost.argument = static_cast<cl_uint>(std::stoul(line[3]));
    SlowGpu::on(table).charge(std::move(cost));
  } else {
    return false;
  }
  return true;
}

}  // namespace faulty
