// The changes to the environment that are worth trying on a driver in trouble.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "probes/doctor/setup.hpp"
#include "probes/system/hardware.hpp"
#include "probes/system/kernel_cache.hpp"
#include "probes/system/library_search.hpp"

namespace clvet {

/// What was wrong, if a change helps.
enum class Culprit { needed_variable, driver_variable, other_variable, cache, linker, library };

struct Change {
  Culprit cause;
  std::string variable;
  std::optional<std::string> value;
  std::string command;
  /// For Culprit::library: the file that should not be loaded, and the one that it clashes with.
  std::string culprit;
  std::string rival;
};

EnvironmentChanges changes_of(const std::vector<Change>& changes);

/// Takes the file's folder out of LD_LIBRARY_PATH; nothing if it is not there.
std::optional<Change> dropping_folder_of(const std::string& file, const Environment& environment);
/// Makes programs take this file, whatever the search path says.
Change preloading(const std::string& file, const Environment& environment);

/// Two different files of one family that both sets hold, such as two LLVMs; empty if none.
std::vector<std::string> clash_between(const std::vector<Dependency>& left,
                                       const std::vector<Dependency>& right);

/// What every driver on this machine runs in.
struct Surroundings {
  const Setup& setup;
  LibrarySearch search;
  Hardware hardware;
  KernelCache cache;
};

struct Suspects {
  /// Each is tried by itself, in this order.
  std::vector<Change> likely;
  /// Together these make a plain environment. If that helps, it is narrowed down.
  std::vector<Change> sweeping;
};

/// For an ICD that lists no device, or that does and fails its first kernel. `fresh_cache` is an
/// empty folder, if one could be made.
Suspects suspects_for(const Icd& icd, const Finding& symptom, const Surroundings& around,
                      const std::string& fresh_cache);

/// The values of its variable that may make an ICD offer more devices, the likeliest first. Each
/// keeps what is enabled already.
std::vector<Change> enabling(const Icd& icd, const Hardware& hardware,
                             const Environment& environment);

/// Whether it is pocl, or wraps it.
bool is_pocl(const Icd& icd);

}  // namespace clvet
