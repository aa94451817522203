// What the stand-in driver offers to the other stand-in libraries; README.md has the script.
#pragma once

#include <cuda.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stand_in {

using Line = std::vector<std::string>;

/// The script's lines that start with this word.
std::vector<Line> lines_of(std::string_view word);
/// Whether the script says `bug NAME`.
bool has_bug(std::string_view name);
/// The value of `set KEY VALUE`.
std::string setting(std::string_view key, const std::string& otherwise);
long long setting(std::string_view key, long long otherwise);

/// Does what the script asks of this call. Gives the status to return at once, if there is one.
std::optional<int> scripted(std::string_view function);

/// Adds work to a stream, which may be the null stream. It runs on the stream's own thread, and as
/// late as CUDA allows: only once something waits for it, or asks after it.
void enqueue(CUstream stream, std::function<void()> work);
/// Waits for a stream.
void finish(CUstream stream);

/// Whether a kernel could reach all these bytes. A device's address is the host's own.
bool on_device(const void* start, std::size_t size);
/// Makes every later call of the driver fail with this status, as a kernel's fault does.
void poison(CUresult status);

}  // namespace stand_in

/// The first statement of an entry point.
#define STAND_IN_ENTER(Status) \
  if (const auto scripted = ::stand_in::scripted(__func__)) return static_cast<Status>(*scripted)
