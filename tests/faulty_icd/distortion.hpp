// One small change to a call's arguments or to what it gives back.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace faulty {

/// Where an argument is.
struct Place {
  void* address;
  std::size_t size;
};
using Places = std::vector<Place>;
using Triple = std::array<std::size_t, 3>;

class Distortion {
 public:
  /// False if the key names no distortion.
  bool take(const std::string& key, const std::string& value);

  /// `copy` is room for an origin or a region, and must outlive the call.
  void before(const Places& arguments, Triple& copy) const;
  /// Gives the status that the caller sees.
  int after(const Places& arguments, int status, int replacement) const;

 private:
  std::string kind_;
  std::size_t index_ = 0;
  std::optional<std::uint64_t> detail_;
  int instead_ = 0;
};

}  // namespace faulty
