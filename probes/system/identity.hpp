// The names that tell whose machine this is.
#pragma once

#include "probes/text/redaction.hpp"

namespace clvet {

/// Of this machine and of the user, who under sudo is two.
Identity own_identity();

}  // namespace clvet
