#include "suites/framework/call_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

namespace clvet {
namespace {

using Kind = Argument::Kind;
using Content = Argument::Content;

Bytes data_of(const Argument& argument) {
  if (argument.content == Content::texts) {
    Bytes joined;
    for (const char* text : std::span(static_cast<const char* const*>(argument.memory),
                                      argument.size / sizeof(const char*))) {
      if (text != nullptr) joined.insert(joined.end(), text, text + std::strlen(text));
    }
    return joined;
  }
  const auto* bytes = static_cast<const std::uint8_t*>(argument.memory);
  return {bytes, bytes + std::min(argument.size, CallList::data_limit)};
}

class Describer {
 public:
  std::string line(const RecordedCall& call) {
    std::string arguments;
    for (const RecordedArgument& argument : call.arguments) {
      arguments += (arguments.empty() ? "" : ", ") + text(argument);
    }
    const std::string made = call.returned == 0 ? "" : ", " + object(call.returned);
    return fmt::format("{}({}) = {}{}", call.function, arguments, call.status, made);
  }

 private:
  std::string object(std::uint64_t address) {
    if (address == 0) return "NULL";
    return fmt::format("#{}", numbers_.emplace(address, numbers_.size() + 1).first->second);
  }

  std::string contents(const RecordedArgument& argument) {
    constexpr std::size_t shown = 24;
    const Bytes& data = argument.data;
    if (argument.content == Content::text || argument.content == Content::texts) {
      return fmt::format("\"{}\"", std::string(data.begin(), data.end()));
    }
    std::string result;
    if (argument.content == Content::handles) {
      std::uintptr_t address = 0;
      for (std::size_t at = 0; at + sizeof address <= data.size(); at += sizeof address) {
        std::memcpy(&address, &data[at], sizeof address);
        result += (at == 0 ? "" : " ") + object(address);
      }
      return "{" + result + "}";
    }
    for (std::size_t i = 0; i < std::min(data.size(), shown); ++i) {
      result += fmt::format("{:02x}", data[i]);
    }
    return fmt::format("[{}: {}{}]", argument.size, result, argument.size > shown ? "..." : "");
  }

  std::string text(const RecordedArgument& argument) {
    switch (argument.kind) {
      case Kind::integer:
        return fmt::format("{}", static_cast<std::int64_t>(argument.value));
      case Kind::handle:
        return object(argument.value);
      case Kind::callback:
        return "callback";
      case Kind::input:
        return contents(argument);
      case Kind::output:
        return "out " + contents(argument);
      case Kind::shared:
        return fmt::format("shared {} [{}]", object(argument.value), argument.size);
      case Kind::null:
        break;
    }
    return "NULL";
  }

  std::map<std::uint64_t, std::size_t> numbers_;
};

}  // namespace

void CallList::add(std::string_view function, std::span<const Argument> arguments,
                   std::int32_t status, const void* returned) {
  RecordedCall call{function, {}, status, reinterpret_cast<std::uintptr_t>(returned)};
  for (const Argument& argument : arguments) {
    // Shared memory may be gone once the call returns, as a mapping is after its unmap.
    const bool readable = argument.kind == Kind::input || argument.kind == Kind::output;
    call.arguments.push_back({argument.kind, argument.content, argument.value, argument.size,
                              readable ? data_of(argument) : Bytes()});
  }
  const std::lock_guard lock(mutex_);
  calls_.push_back(std::move(call));
}

std::vector<std::string> CallList::conclude(const Failure* /*failure*/) { return describe(take()); }

std::vector<RecordedCall> CallList::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(calls_, {});
}

std::vector<std::string> describe(const std::vector<RecordedCall>& calls) {
  Describer describer;
  std::vector<std::string> lines;
  lines.reserve(calls.size());
  for (const RecordedCall& call : calls) lines.push_back(describer.line(call));
  return lines;
}

}  // namespace clvet
