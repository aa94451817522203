#include "probes/runner/journal.hpp"

#include <fcntl.h>

#include <system_error>

#include "probes/report/report_json.hpp"
#include "probes/system/files.hpp"

namespace clvet {
namespace {

std::string line_of(const char* key, Json value) {
  return json_text(Json::object({{key, std::move(value)}})) + '\n';
}

std::string boot_id() {
  const std::string id = read_regular_file("/proc/sys/kernel/random/boot_id", 64).bytes;
  return id.substr(0, id.find('\n'));
}

}  // namespace

Journal::Journal(std::string path, const std::vector<std::string>& arguments, const Report& report)
    : path_(std::move(path)),
      file_(open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)) {
  if (!file_.valid()) throw_errno("cannot write " + path_);
  const Json header = Json::object({{"journal", journal_version},
                                    {"boot_id", boot_id()},
                                    {"arguments", arguments},
                                    {"report", report}});
  write_all(file_.get(), json_text(header) + '\n', path_);
}

void Journal::starting(const std::string& device, const std::vector<std::string>& cases) {
  append(line_of("start", Json::object({{"device", device}, {"cases", cases}})));
  fdatasync(file_.get());
}

void Journal::add(const Result& result) { append(line_of("result", result)); }

void Journal::close(bool complete) {
  append(line_of("end", Json::object({{"complete", complete}})));
}

void Journal::append(const std::string& line) {
  const std::lock_guard lock(mutex_);
  if (!failure_.empty()) return;
  try {
    write_all(file_.get(), line, path_);
  } catch (const std::system_error& error) {
    failure_ = error.what();
  }
}

}  // namespace clvet
