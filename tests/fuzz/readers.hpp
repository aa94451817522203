// What must hold for every reader, whatever it is given.
#pragma once

#include <string>

namespace clvet::testing {

/// Each refuses the bytes in the way that it documents, or reads them; what it read can then be
/// written, and read again with the same meaning. Anything else throws. True if they were read.
bool exercise_report(const std::string& bytes);
bool exercise_journal(const std::string& bytes);
bool exercise_expectations(const std::string& bytes);
bool exercise_message(const std::string& bytes);

}  // namespace clvet::testing
