// Faults that any entry point can have.
#include <algorithm>
#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <tuple>

#include "suites/opencl/calls/entry_points.hpp"
#include "tests/faulty_icd/distortion.hpp"
#include "tests/faulty_icd/script.hpp"

namespace faulty {
namespace {

struct Fault {
  std::string action;
  cl_int status = CL_OUT_OF_RESOURCES;
  std::uint64_t first = 1;
  std::uint64_t last = UINT64_MAX;
  std::optional<std::uint64_t> argument;
  std::string once;
  std::atomic<bool> source_matches = true;
  std::atomic<std::uint64_t> calls = 0;
  Distortion distortion;

  bool matches(std::initializer_list<std::optional<std::uint64_t>> arguments) const {
    return source_matches && (!argument || std::ranges::count(arguments, argument) != 0);
  }

  /// Does the action if it is due. Gives a status when the call must not reach the driver.
  std::optional<cl_int> strike(std::initializer_list<std::optional<std::uint64_t>> arguments) {
    if (!matches(arguments)) return std::nullopt;
    const std::uint64_t call = ++calls;
    if (call < first || call > last) return std::nullopt;
    if (!once.empty() && !std::filesystem::create_directory(once)) return std::nullopt;
    if (action == "fail") return status;
    if (action == "ignore") return CL_SUCCESS;
    misbehave(action);
    return std::nullopt;
  }
};

template <typename T>
std::optional<std::uint64_t> integer(T value) {
  if constexpr (std::is_integral_v<T>) return static_cast<std::uint64_t>(value);
  return std::nullopt;
}

// One plain function for each entry point keeps this file quick to compile.
template <auto Entry, typename Pointer>
struct Faulted;

template <auto Entry, typename R, typename... P>
struct Faulted<Entry, R(CL_API_CALL*)(P...)> {
  static inline R(CL_API_CALL* real)(P...) = nullptr;
  static inline std::vector<Fault*>* faults = nullptr;

  static R CL_API_CALL call(P... arguments) {
    for (Fault* fault : *faults) {
      if (fault->action == "distort") {
        if (fault->matches({integer(arguments)...})) return distorted(*fault, arguments...);
        continue;
      }
      const std::optional<cl_int> status = fault->strike({integer(arguments)...});
      if (!status) continue;
      if constexpr (std::is_same_v<R, cl_int>) {
        return *status;
      } else {
        [[maybe_unused]] const auto last = std::get<sizeof...(P) - 1>(std::tuple(arguments...));
        if constexpr (std::is_same_v<decltype(last), cl_int* const>) {
          if (last != nullptr) *last = *status;
        }
        return R();
      }
    }
    return real(arguments...);
  }

  static R distorted(const Fault& fault, P... arguments) {
    Triple copy{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a handle itself is meant.
    const Places places{Place{&arguments, sizeof(P)}...};
    fault.distortion.before(places, copy);
    if constexpr (std::is_void_v<R>) {
      real(arguments...);
    } else if constexpr (std::is_same_v<R, cl_int>) {
      return fault.distortion.after(places, real(arguments...), fault.status);
    } else {
      const R result = real(arguments...);
      [[maybe_unused]] const auto last = std::get<sizeof...(P) - 1>(std::tuple(arguments...));
      if constexpr (std::is_same_v<decltype(last), cl_int* const>) {
        if (last != nullptr) *last = fault.distortion.after(places, *last, fault.status);
      }
      return result;
    }
  }

  static void install(Table& table, Fault* fault) {
    if (faults == nullptr) {
      faults = new std::vector<Fault*>;
      real = std::exchange(table.*Entry, &call);
    }
    faults->push_back(fault);
  }
};

void watch_sources(Table& table, Fault* fault, const std::string& text) {
  fault->source_matches = false;
  intercept<&Table::clCreateProgramWithSource>(
      table, [fault, text](auto& real, cl_context context, cl_uint count, const char** sources,
                           const std::size_t* lengths, cl_int* status) {
        fault->source_matches = std::string(sources[0]).find(text) != std::string::npos;
        return real(context, count, sources, lengths, status);
      });
}

}  // namespace

void plant_call_fault(Table& table, const Line& line) {
  auto* fault = new Fault{line.at(0)};
  for (std::size_t i = 2; i < line.size(); ++i) {
    const std::string key = line[i].substr(0, line[i].find('='));
    const std::string value = line[i].substr(line[i].find('=') + 1);
    if (key == "status") {
      fault->status = std::stoi(value);
    } else if (key == "nth") {
      fault->first = fault->last = std::stoull(value);
    } else if (key == "from") {
      fault->first = std::stoull(value);
    } else if (key == "argument") {
      fault->argument = std::stoull(value, nullptr, 0);
    } else if (key == "once") {
      fault->once = value;
    } else if (key == "source") {
      watch_sources(table, fault, value);
    } else if (!fault->distortion.take(key, value)) {
      bad_script("no condition " + key);
    }
  }
#define CLVET_FAULT(name)  \
  if (line.at(1) == #name) \
    return Faulted<&Table::name, decltype(Table::name)>::install(table, fault);
  CLVET_OPENCL_ENTRY_POINTS(CLVET_FAULT)
#undef CLVET_FAULT
  bad_script("no entry point " + line.at(1));
}

}  // namespace faulty
