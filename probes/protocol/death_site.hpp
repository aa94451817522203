// Tells the runner which library a probe died in.
#pragma once

#include "suites/framework/call_note.hpp"

namespace clvet {

/// From now on, a fatal signal or a call of `exit` first notes the innermost library on the stack
/// that is neither the C or C++ run time nor the probe. A driver's own handlers take precedence.
void note_death_site(CallNote& note);

}  // namespace clvet
