#include "suites/cuda/harness/periodic_array.hpp"

#include <algorithm>

namespace clvet::cuda {

PeriodicArray::PeriodicArray(const Device& device, Precision precision, std::size_t count)
    : device_(device),
      precision_(precision),
      size_(count * size_of(precision)),
      memory_(device.allocate(size_)) {}

void PeriodicArray::fill(const Values& pattern) const {
  const Bytes bytes = encode(pattern, precision_);
  device_.stream().write_bytes(memory_, bytes.data(), std::min(bytes.size(), size_));
  for (std::size_t done = bytes.size(); done < size_; done *= 2) {
    device_.api().cuMemcpyDtoDAsync(memory_.get() + done, memory_, std::min(done, size_ - done),
                                    device_.stream());
  }
}

void PeriodicArray::poison() const {
  device_.api().cuMemsetD8Async(memory_, 0xff, size_, device_.stream());
}

void PeriodicArray::expect_value(std::string_view what, std::size_t index,
                                 reference::Answer answer) const {
  const std::size_t size = size_of(precision_);
  expect_answers(fmt::format("{} from [{}]", what, index),
                 device_.stream().read(memory_.get() + index * size, size), precision_, {answer});
}

void PeriodicArray::expect_pattern(std::string_view what, const Values& pattern,
                                   double tolerance) const {
  std::vector<reference::Answer> answers;
  for (const double value : pattern) answers.push_back({value, tolerance});
  const std::size_t size = size_of(precision_);
  const std::size_t period = pattern.size() * size;
  Bytes accepted;
  for (std::size_t start = 0; start < size_; start += period) {
    Bytes seen = device_.stream().read(memory_.get() + start, std::min(period, size_ - start));
    if (seen == accepted) continue;
    expect_answers(fmt::format("{} from [{}]", what, start / size), seen, precision_, answers);
    accepted = std::move(seen);
  }
}

}  // namespace clvet::cuda
