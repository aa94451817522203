// Makes a standalone C program of a trace.
#pragma once

#include "probes/protocol/messages.hpp"

namespace clvet::repro {

Transcript transcribe(const Transcribe& request);

}  // namespace clvet::repro
