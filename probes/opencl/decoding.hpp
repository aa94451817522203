// The types of properties: how an answer's bytes become a value of the report.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "probes/opencl/answer.hpp"
#include "probes/report/property.hpp"
#include "suites/framework/expect.hpp"

namespace clvet::opencl {

/// A constant of the specification.
struct Constant {
  std::string_view name;
  std::uint64_t value;
};
using Constants = std::span<const Constant>;

/// A Constant from the Khronos headers. Those of extensions are spelt out instead, since releases
/// of the headers add, rename and hide them.
#define CLVET_NAMED(constant) \
  { #constant, constant }

/// Throws Failure when the answer cannot be of its type.
using Decoder = PropertyValue (*)(Answer);

/// The value's name, or else the value in hexadecimal.
std::string name_in(Constants constants, std::uint64_t value);
/// The name of each bit that is set, likewise.
std::vector<std::string> bit_names(Constants bits, std::uint64_t field);

/// Drivers disagree about which integers have 32 bits and which have 64, so both are taken.
std::uint64_t integer_in(Answer answer);
/// Up to the terminator, if there is one.
std::string text_in(Answer answer);

template <typename T>
std::vector<T> elements_in(Answer answer) {
  expect(answer.size() % sizeof(T) == 0, "the answer has {} bytes, which is no multiple of {}",
         answer.size(), sizeof(T));
  std::vector<T> elements(answer.size() / sizeof(T));
  if (!answer.empty()) std::memcpy(elements.data(), answer.data(), answer.size());
  return elements;
}

template <typename T>
T structure_in(Answer answer) {
  expect(answer.size() == sizeof(T), "the answer has {} bytes, not {}", answer.size(), sizeof(T));
  return elements_in<T>(answer).front();
}

namespace decode {

PropertyValue string(Answer answer);
/// From an array of pointers to strings that the driver keeps.
PropertyValue strings(Answer answer);
PropertyValue boolean(Answer answer);
PropertyValue integer(Answer answer);
/// `3.0.0`, from a cl_version.
PropertyValue version(Answer answer);
/// `cl_khr_fp64 1.0.0` for each cl_name_version.
PropertyValue named_versions(Answer answer);
PropertyValue uuid(Answer answer);
PropertyValue luid(Answer answer);
/// `0000:01:00.0`, as sysfs and lspci write it.
PropertyValue pci_address(Answer answer);
PropertyValue amd_topology(Answer answer);

template <typename T>
PropertyValue integers(Answer answer) {
  const std::vector<T> elements = elements_in<T>(answer);
  return std::vector<std::uint64_t>(elements.begin(), elements.end());
}

template <const auto& Names>
PropertyValue one_of(Answer answer) {
  return name_in(Names, integer_in(answer));
}

template <const auto& Names>
PropertyValue bits(Answer answer) {
  return bit_names(Names, integer_in(answer));
}

/// Zeros are left out: they end a list, or stand for an empty one.
template <typename T, const auto& Names>
PropertyValue list_of(Answer answer) {
  std::vector<std::string> names;
  for (const T element : elements_in<T>(answer)) {
    if (element != 0) names.push_back(name_in(Names, element));
  }
  return names;
}

}  // namespace decode
}  // namespace clvet::opencl
