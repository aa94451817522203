#include "probes/runner/bounded_output.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace clvet {

void BoundedOutput::append(std::string_view text) {
  const std::size_t fitting = std::min(text.size(), kept - start_.size());
  start_ += text.substr(0, fitting);
  end_ += text.substr(fitting);
  if (end_.size() <= kept) return;
  dropped_ += end_.size() - kept;
  end_.erase(0, end_.size() - kept);
}

std::string BoundedOutput::take() {
  std::string text = start_;
  if (dropped_ != 0) text += fmt::format("\n[{} bytes left out]\n", dropped_);
  text += end_;
  *this = {};
  return text;
}

}  // namespace clvet
