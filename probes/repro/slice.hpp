// Chooses the calls that a reproducer makes.
#pragma once

#include <cstddef>
#include <set>

#include "probes/repro/fault.hpp"

namespace clvet::repro {

/// Every call up to the fault, but for queries that merely informed the case.
std::set<std::size_t> acting_calls(const Script& script, const Fault& fault);

/// Only those of them whose effects can reach the fault through the objects that they name. A
/// defect may lie in state that no object stands for, so this is for programs that are too long.
std::set<std::size_t> contributing_calls(const Script& script, const Fault& fault);

/// Whether the call is the query that found a command complete, which may stand in for a wait.
bool sees_completion(const TracedCall& call);

/// Whether the call is the query that found a command held back by a user event. A case may count
/// on that to keep a later command from running.
bool sees_holding(const Script& script, std::size_t index);

}  // namespace clvet::repro
