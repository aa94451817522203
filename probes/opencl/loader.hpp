// The system's ICD loader, opened at run time so that a missing or old one can be reported.
#pragma once

#include <string>

#include "probes/protocol/messages.hpp"
#include "suites/framework/call_note.hpp"

namespace clvet::opencl {

/// The real path of a library that dlopen returned.
std::string path_of_library(void* handle);

/// dlopen, noted as the current call. On failure gives null and sets `error`.
void* open_library(const std::string& name, int binding, CallNote& note, std::string& error);

class SystemLoader {
 public:
  /// Opens libOpenCL.so.1, which loads no driver until its first call, unless it is one.
  explicit SystemLoader(CallNote& note);

  bool found() const { return error_.empty(); }
  const std::string& error() const { return error_; }
  const std::string& path() const { return path_; }
  const LoaderRules& rules() const { return rules_; }
  void* symbol(const char* name) const;

  /// Lets drivers find its symbols, as they do in a program that links it.
  void make_global() const;
  /// Tells the loader to load this library and no other. False if it has no way to be told.
  bool restrict_to(const std::string& library) const;

  /// Leaves the loader with no driver.
  LoaderFacts describe() const;

 private:
  std::string error_;
  void* handle_;
  std::string path_;
  LoaderRules rules_;
};

}  // namespace clvet::opencl
