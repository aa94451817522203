// What apt would do if it were told to install a package, and the advice that follows.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "probes/system/hardware.hpp"

namespace clvet {

struct Offer {
  enum class State {
    available,
    /// This release does not have it for the architecture, or cannot install it.
    lacking,
    /// It is one of non-free's, which is not among apt's sources.
    not_enabled,
    /// apt has not fetched the architecture's lists, as in most containers.
    no_lists,
    no_apt
  };
  /// With `:architecture` for another than dpkg's own.
  std::string package;
  State state = State::available;
  /// Upstream's, such as `22.3.6`.
  std::string version;
  /// The installed packages that would have to go.
  std::vector<std::string> removes;
};

/// Simulates the installation, which takes about a second, and changes nothing.
Offer ask_apt(const std::string& package);
using AskApt = std::function<Offer(const std::string&)>;

/// A finding's fix, which may be empty, and a line for its evidence.
struct Advice {
  std::string fix;
  std::string remark;
};

/// No fix for a package that apt lacks, that removes another, or that replaces the kernel's driver.
Advice installing(const Offer& offer, const Hardware& hardware);

/// A driver that needs no GPU. Its package is empty if this release has none for the architecture.
Offer driver_for_any_processor(const AskApt& ask = ask_apt);

}  // namespace clvet
