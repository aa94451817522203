#include "probes/protocol/death_site.hpp"

#include <dlfcn.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace clvet {
namespace {

/// Signal handlers take no argument of ours.
CallNote* watched_note = nullptr;

/// These only carry out what a driver asked for, such as `abort` or `memcpy`.
bool is_bystander(std::string_view name) {
  constexpr std::array starts{"clvet-probe", "libc.so",     "libpthread.so", "libstdc++.so",
                              "libgcc_s.so", "ld-linux",    "ld64.so",       "linux-",
                              "libdl.so",    "libOpenCL.so"};
  return name.empty() ||
         std::ranges::any_of(starts, [name](const char* start) { return name.starts_with(start); });
}

_Unwind_Reason_Code look_at(_Unwind_Context* frame, void* /*argument*/) {
  Dl_info object{};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the unwinder gives addresses as integers.
  if (dladdr(reinterpret_cast<void*>(_Unwind_GetIP(frame)), &object) == 0) return _URC_NO_REASON;
  const std::string_view path = object.dli_fname;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (is_bystander(name)) return _URC_NO_REASON;
  watched_note->set_site(name);
  return _URC_END_OF_STACK;
}

void note_site() { _Unwind_Backtrace(look_at, nullptr); }

void note_site_and_die(int signal) {
  note_site();
  std::raise(signal);
}

}  // namespace

void note_death_site(CallNote& note) {
  watched_note = &note;
  std::atexit(note_site);
  struct sigaction noting {};
  noting.sa_handler = note_site_and_die;
  noting.sa_flags = static_cast<int>(SA_RESETHAND | SA_NODEFER);
  for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP}) {
    struct sigaction current {};
    sigaction(signal, nullptr, &current);
    // A sanitizer's handler has more to say.
    if (current.sa_handler == SIG_DFL) sigaction(signal, &noting, nullptr);
  }
}

}  // namespace clvet
