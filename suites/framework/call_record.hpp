// Driver calls with their data, in a form that knows no API.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "suites/framework/random.hpp"

namespace clvet {

/// One argument of a call, as the call layer sees it.
struct Argument {
  enum class Kind : std::uint8_t {
    integer,
    null,
    handle,
    callback,
    input,   ///< Memory that the driver reads.
    output,  ///< Memory that the driver writes.
    shared,  ///< Memory that outlasts the call: a host pointer, a mapping, a callback's data.
  };
  /// What the memory holds.
  enum class Content : std::uint8_t { bytes, handles, text, texts };

  Kind kind = Kind::null;
  Content content = Content::bytes;
  std::uint64_t value = 0;  ///< The integer, or the address.
  const void* memory = nullptr;
  std::size_t size = 0;  ///< Of the memory, in bytes.
};

struct RecordedArgument {
  Argument::Kind kind = Argument::Kind::null;
  Argument::Content content = Argument::Content::bytes;
  std::uint64_t value = 0;
  std::uint64_t size = 0;
  /// The memory when the call returned, cut at CallRecord::data_limit. Texts are joined.
  Bytes data;
};

struct RecordedCall {
  std::string_view function;
  std::vector<RecordedArgument> arguments;
  std::int32_t status = 0;
  std::uint64_t returned = 0;  ///< The handle or address that the call made, if any.
};

class CallRecord {
 public:
  static constexpr std::size_t data_limit = std::size_t{1} << 20U;

  /// Safe to call from a driver's callback threads.
  void add(std::string_view function, std::span<const Argument> arguments, std::int32_t status,
           const void* returned);
  std::vector<RecordedCall> take();

 private:
  std::mutex mutex_;
  std::vector<RecordedCall> calls_;
};

/// One line a call. Handles are numbered as they appear, so that two runs can be compared.
std::vector<std::string> describe(const std::vector<RecordedCall>& calls);

}  // namespace clvet
