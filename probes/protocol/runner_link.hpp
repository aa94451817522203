// A probe's side of the connection to the runner, whatever API it serves.
#pragma once

#include <optional>
#include <string>

#include "probes/protocol/line_socket.hpp"
#include "probes/protocol/messages.hpp"
#include "suites/framework/call_note.hpp"

namespace clvet {

class RunnerLink {
 public:
  /// Takes over the inherited descriptors, and makes this a process that can die at no cost.
  /// Throws std::runtime_error unless the runner of this release started it.
  RunnerLink(int argument_count, const char* const* arguments);

  /// The driver to load; empty for a probe that loads none.
  const std::string& library() const { return library_; }
  CallNote& note() const { return *note_; }

  /// Nothing once the runner has no more to ask.
  std::optional<Request> next_request();
  /// Flushes what the driver printed first, so that it is kept with the right case.
  void reply(const Reply& reply) const;

 private:
  std::string library_;
  LineSocket socket_;
  CallNote* note_ = nullptr;
};

}  // namespace clvet
