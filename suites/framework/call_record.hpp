// Driver calls with their data, in a form that knows no API.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "suites/framework/outcome.hpp"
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
  /// The memory when the call returned, cut at CallList::data_limit. Texts are joined.
  Bytes data;
};

struct RecordedCall {
  std::string_view function;
  std::vector<RecordedArgument> arguments;
  std::int32_t status = 0;
  std::uint64_t returned = 0;  ///< The handle or address that the call made, if any.
};

/// Is told of each call. Calls may come from a driver's callback threads.
class CallRecord {
 public:
  virtual ~CallRecord() = default;
  virtual void begin(std::string_view /*function*/, std::span<const Argument> /*arguments*/) {}
  virtual void add(std::string_view function, std::span<const Argument> arguments,
                   std::int32_t status, const void* returned) = 0;
  /// A case, or the work that a batch shares, has ended; `failure` is null if it passed or skipped.
  /// Gives the lines to show with the result.
  virtual std::vector<std::string> conclude(const Failure* failure) = 0;
};

/// Keeps the calls in memory, for `--calls`.
class CallList final : public CallRecord {
 public:
  static constexpr std::size_t data_limit = std::size_t{1} << 20U;

  void add(std::string_view function, std::span<const Argument> arguments, std::int32_t status,
           const void* returned) override;
  std::vector<std::string> conclude(const Failure* failure) override;
  std::vector<RecordedCall> take();

 private:
  std::mutex mutex_;
  std::vector<RecordedCall> calls_;
};

/// One line a call. Handles are numbered as they appear, so that two runs can be compared.
std::vector<std::string> describe(const std::vector<RecordedCall>& calls);

}  // namespace clvet
