// How a fault takes over an entry point of the real driver, and how a planted bug is named.
#pragma once

#include "suites/opencl/calls/cl.hpp"

#include <CL/cl_icd.h>

#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <utility>

namespace faulty {

using Table = cl_icd_dispatch;

template <auto Entry, typename Pointer>
struct Hook;

template <auto Entry, typename R, typename... P>
struct Hook<Entry, R(CL_API_CALL*)(P...)> {
  using Function = std::function<R(P...)>;

  // Never destroyed: drivers make calls while the process exits.
  static Function& current() {
    static auto* function = new Function;
    return *function;
  }
  static R CL_API_CALL call(P... arguments) { return current()(arguments...); }

  template <typename Replacement>
  static void install(Table& table, Replacement replacement) {
    Function real = table.*Entry == &call ? current() : Function(table.*Entry);
    current() = [real, replacement](P... arguments) -> R {
      return replacement(real, arguments...);
    };
    table.*Entry = &call;
  }
};

/// `intercept<&Table::clFinish>(table, [](auto& real, cl_command_queue queue) { ... })`.
/// Faults on one entry point nest.
template <auto Entry, typename Replacement>
void intercept(Table& table, Replacement replacement) {
  Hook<Entry, std::remove_reference_t<decltype(table.*Entry)>>::install(table, replacement);
}

/// `const Bug name("short-fill", [](Table& table) { ... });` is planted by `bug short-fill`.
struct Bug {
  using Plant = void (*)(Table&);
  Bug(const char* name, Plant plant) { all()[name] = plant; }
  static std::map<std::string, Plant>& all() {
    static std::map<std::string, Plant> bugs;
    return bugs;
  }
};

}  // namespace faulty
