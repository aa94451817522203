// Results written down as they arrive, so that a run that is killed loses nothing.
// docs/report.md describes the format.
#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "probes/report/report.hpp"
#include "probes/system/descriptor.hpp"

namespace clvet {

inline constexpr int journal_version = 1;

/// Safe to share. A failed write throws std::system_error only from the constructor; later it
/// ends the journal and is kept for `failure`, so that the run can still give its report.
class Journal {
 public:
  /// Starts the file with the command's arguments and the report as it stands before any case.
  Journal(std::string path, const std::vector<std::string>& arguments, const Report& report);

  /// Reaches the disk before it returns: the cases may take the machine down.
  void starting(const std::string& device, const std::vector<std::string>& cases);
  void add(const Result& result);
  void close(bool complete);

  const std::string& failure() const { return failure_; }

 private:
  void append(const std::string& line);

  std::string path_;
  Descriptor file_;
  std::mutex mutex_;
  std::string failure_;
};

}  // namespace clvet
