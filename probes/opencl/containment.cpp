#include "probes/opencl/containment.hpp"

#include "suites/opencl/calls/functions.hpp"

namespace clvet::opencl {

Containment Containment::within(std::size_t index) const {
  Containment inner = *this;
  inner.prefix_ += std::to_string(index) + '/';
  return inner;
}

std::optional<QueryError> Containment::attempt(std::string_view name,
                                               const std::function<void()>& step) const {
  const std::string key = prefix_ + std::string(name);
  if (const auto loss = lost_->find(key); loss != lost_->end()) return QueryError{loss->second};

  std::optional<QueryError> error;
  note_->set_subject(key);
  try {
    step();
  } catch (const CallFailure& failure) {
    error = {failure.what(), failure.status};
  } catch (const std::runtime_error& failure) {
    error = {failure.what()};
  }
  note_->set_subject("");
  return error;
}

PropertyValue Containment::value_of(std::string_view name,
                                    const std::function<PropertyValue()>& query) const {
  PropertyValue value;
  if (const auto error = attempt(name, [&] { value = query(); })) return *error;
  return value;
}

}  // namespace clvet::opencl
