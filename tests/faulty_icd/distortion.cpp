#include "tests/faulty_icd/distortion.hpp"

#include <algorithm>
#include <cstring>

namespace faulty {
namespace {

template <typename T>
void change(void* address, std::uint64_t keep, std::uint64_t flip) {
  T value{};
  std::memcpy(&value, address, sizeof value);
  value = static_cast<T>((value & keep) ^ flip);
  std::memcpy(address, &value, sizeof value);
}

void change(Place place, std::uint64_t keep, std::uint64_t flip) {
  if (place.size >= sizeof(std::uint64_t)) return change<std::uint64_t>(place.address, keep, flip);
  if (place.size >= sizeof(std::uint32_t)) change<std::uint32_t>(place.address, keep, flip);
}

template <typename T>
T& value_at(Place place) {
  return *static_cast<T*>(place.address);
}

}  // namespace

bool Distortion::take(const std::string& key, const std::string& value) {
  kind_ = key;
  if (key == "instead") {
    instead_ = std::stoi(value);
  } else if (key == "flip") {
    detail_ = std::stoull(value, nullptr, 0);
  } else if (key == "zero" || key == "one" || key == "mask") {
    index_ = std::stoul(value);
    const std::size_t dot = value.find('.');
    if (dot != std::string::npos) detail_ = std::stoull(value.substr(dot + 1), nullptr, 0);
  } else {
    return false;
  }
  return true;
}

void Distortion::before(const Places& arguments, Triple& copy) const {
  if (kind_ == "instead" || kind_ == "flip") return;
  const Place place = arguments.at(index_);
  if (kind_ == "mask" || !detail_) return change(place, detail_.value_or(0), 0);
  auto& sizes = value_at<const std::size_t*>(place);
  if (sizes == nullptr) return;
  std::copy_n(sizes, copy.size(), copy.begin());
  copy.at(*detail_) = kind_ == "one" ? 1 : 0;
  sizes = copy.data();
}

int Distortion::after(const Places& arguments, int status, int replacement) const {
  if (kind_ == "instead" && status == instead_) return replacement;
  if (kind_ != "flip" || status != 0) return status;
  // Every query ends in the room, the answer and the answer's size.
  const std::size_t count = arguments.size();
  const Place answer{value_at<void*>(arguments.at(count - 2)),
                     value_at<std::size_t>(arguments.at(count - 3))};
  if (answer.address != nullptr) change(answer, ~std::uint64_t{0}, detail_.value());
  return status;
}

}  // namespace faulty
