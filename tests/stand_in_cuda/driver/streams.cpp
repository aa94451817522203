// Streams and events. Work waits until something depends on it, so a missing wait always shows.
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "tests/stand_in_cuda/driver/state.hpp"

/// Commands are numbered from 1, and a stream runs them up to the one that is wanted.
struct CUstream_st {
  bool blocking = true;
  std::deque<std::function<void()>> commands;
  std::uint64_t added = 0;
  std::uint64_t wanted = 0;
  std::uint64_t done = 0;
  std::condition_variable asked;
};

struct CUevent_st {
  bool timed = true;
  CUstream stream = nullptr;
  std::uint64_t command = 0;
  std::chrono::steady_clock::time_point stamp;
};

namespace stand_in {
namespace {

using Lock = std::unique_lock<std::mutex>;

/// Never destroyed, nor are streams and events: threads use them until the process ends.
struct Scheduler {
  std::mutex mutex;
  std::condition_variable progressed;
  std::vector<CUstream> streams;
};
Scheduler& scheduler = *new Scheduler;

void serve(CUstream stream) {
  for (Lock lock(scheduler.mutex);;) {
    stream->asked.wait(lock, [stream] { return stream->done < stream->wanted; });
    const std::function<void()> command = std::move(stream->commands.front());
    stream->commands.pop_front();
    lock.unlock();
    command();
    lock.lock();
    ++stream->done;
    scheduler.progressed.notify_all();
  }
}

CUstream make_stream(bool blocking) {
  const Lock lock(scheduler.mutex);
  CUstream stream = scheduler.streams.emplace_back(new CUstream_st{blocking});
  std::thread(serve, stream).detach();
  return stream;
}

CUstream resolve(CUstream stream) {
  static CUstream_st* const null_stream = make_stream(true);
  return stream == nullptr || stream == CU_STREAM_LEGACY ? null_stream : stream;
}

bool is_done(CUstream stream, std::uint64_t command, bool wait) {
  Lock lock(scheduler.mutex);
  stream->wanted = std::max(stream->wanted, command);
  stream->asked.notify_one();
  if (wait) scheduler.progressed.wait(lock, [=] { return stream->done >= command; });
  return stream->done >= command;
}

void add(CUstream stream, std::function<void()> command) {
  stream->commands.push_back(std::move(command));
  ++stream->added;
}

}  // namespace

void enqueue(CUstream given, std::function<void()> work) {
  CUstream null_stream = resolve(nullptr);
  CUstream stream = resolve(given);
  const Lock lock(scheduler.mutex);
  // The null stream and the blocking streams wait for each other.
  for (CUstream other : scheduler.streams) {
    const bool linked = (stream == null_stream) != (other == null_stream) && stream->blocking &&
                        other->blocking && !has_bug("null-stream-runs-alone");
    if (linked && other->done < other->added) {
      add(stream, [other, last = other->added] { is_done(other, last, true); });
    }
  }
  add(stream, std::move(work));
  if (has_bug("streams-reorder") && stream->commands.size() > 1 && stream->added % 2 == 0) {
    std::swap(stream->commands.back(), stream->commands[stream->commands.size() - 2]);
  }
}

void finish(CUstream stream) { is_done(resolve(stream), resolve(stream)->added, true); }

void finish_all() {
  for (CUstream stream : scheduler.streams) finish(stream);
}

}  // namespace stand_in

using namespace stand_in;

CUresult cuCtxSynchronize() {
  STAND_IN_CONTEXT_CALL();
  finish_all();
  return context_status();
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  STAND_IN_CONTEXT_CALL();
  *stream = make_stream(flags != CU_STREAM_NON_BLOCKING);
  return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  const Lock lock(scheduler.mutex);
  if (has_bug("destroyed-stream-drops-work")) {
    for (auto& command : stream->commands) command = [] {};
  }
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  finish(stream);
  return context_status();
}

CUresult cuStreamQuery(CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  const bool done = is_done(resolve(stream), resolve(stream)->added, false);
  return done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned /*flags*/) {
  STAND_IN_CONTEXT_CALL();
  if (event->stream == nullptr) return CUDA_SUCCESS;
  enqueue(stream, [other = event->stream, last = event->command] { is_done(other, last, true); });
  return CUDA_SUCCESS;
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void* data) {
  STAND_IN_CONTEXT_CALL();
  enqueue(stream, [=] { function(data); });
  return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  STAND_IN_CONTEXT_CALL();
  static auto* const events = new std::deque<CUevent_st>;
  *event = &events->emplace_back(CUevent_st{(flags & CU_EVENT_DISABLE_TIMING) == 0});
  return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent /*event*/) {
  STAND_IN_CONTEXT_CALL();
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  STAND_IN_CONTEXT_CALL();
  enqueue(stream, [event] { event->stamp = std::chrono::steady_clock::now(); });
  event->stream = resolve(stream);
  event->command = event->stream->added;
  return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
  STAND_IN_CONTEXT_CALL();
  const bool done = event->stream == nullptr || is_done(event->stream, event->command, false);
  return done ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event) {
  STAND_IN_CONTEXT_CALL();
  if (event->stream != nullptr) is_done(event->stream, event->command, true);
  return context_status();
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  STAND_IN_CONTEXT_CALL();
  for (CUevent event : {start, end}) {
    if (!event->timed || event->stream == nullptr) return CUDA_ERROR_INVALID_HANDLE;
    if (!is_done(event->stream, event->command, false)) return CUDA_ERROR_NOT_READY;
  }
  *milliseconds = std::chrono::duration<float, std::milli>(end->stamp - start->stamp).count();
  if (has_bug("events-count-seconds")) *milliseconds /= 1000;
  return CUDA_SUCCESS;
}
