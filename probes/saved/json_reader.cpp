#include "probes/saved/json_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "probes/saved/report_json.hpp"

namespace clvet {
namespace {

std::string excerpt(std::string_view text) {
  constexpr std::size_t most_shown = 40;
  return printable(text.substr(0, most_shown)) + (text.size() > most_shown ? "..." : "");
}

std::string description_of(const JsonScalar& value) {
  if (const auto* text = std::get_if<std::string_view>(&value)) return '"' + excerpt(*text) + '"';
  if (const auto* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const auto* whole = std::get_if<std::uint64_t>(&value)) return std::to_string(*whole);
  if (const auto* negative = std::get_if<std::int64_t>(&value)) return std::to_string(*negative);
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{}", *number);
  return "null";
}

/// The events of nlohmann's SAX parser.
class Reader {
 public:
  Reader(std::string_view text, JsonSlot root) : text_(text), next_(root) {}

  bool null() { return scalar(nullptr); }
  bool boolean(bool value) { return scalar(value); }
  bool number_unsigned(std::uint64_t value) { return scalar(value); }
  bool number_integer(std::int64_t value) {
    return value < 0 ? scalar(value) : scalar(static_cast<std::uint64_t>(value));
  }
  bool number_float(double value, const std::string& /*spelling*/) {
    // Tools that hold every number in a double round the largest whole one up.
    if (value == 0x1p64) return scalar(std::numeric_limits<std::uint64_t>::max());
    if (value != std::trunc(value) || value > 0x1p64 || value < -0x1p63) return scalar(value);
    return value < 0 ? scalar(static_cast<std::int64_t>(value))
                     : scalar(static_cast<std::uint64_t>(value));
  }
  bool string(const std::string& value) { return scalar(std::string_view(value)); }
  static bool binary(const Json::binary_t& /*value*/) { return false; }

  bool start_array(std::size_t /*size*/) { return open(true); }
  bool start_object(std::size_t /*size*/) { return open(false); }

  bool key(const std::string& key) {
    Frame& frame = frames_.back();
    if (++frame.count > json_member_limit) {
      throw BadJson(BadJson::Kind::limit,
                    fmt::format("too large: an object has more than the limit of {} members",
                                json_member_limit));
    }
    next_ = {};
    if (frame.slot.shape == nullptr) return true;
    frame.key = key;
    std::uint64_t field = 0;
    next_ = frame.slot.shape->member(frame.slot.place, key, field);
    if ((frame.seen & field) != 0) refuse("appears twice");
    frame.seen |= field;
    return true;
  }

  bool end_array() {
    frames_.pop_back();
    return true;
  }

  bool end_object() {
    const JsonSlot slot = frames_.back().slot;
    const std::uint64_t seen = frames_.back().seen;
    frames_.pop_back();
    if (slot.shape == nullptr || slot.shape->missing == nullptr) return true;
    if (const char* key = slot.shape->missing(slot.place, seen)) {
      refuse(fmt::format("lacks \"{}\"", key));
    }
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const std::exception& error) {
    // An editor ends a cut file with a newline, and a crash may pad it with zeros.
    const std::size_t end = text_.find_last_not_of(std::string_view(" \t\r\n\0", 5)) + 1;
    if (position > end) {
      const std::string place = path();
      throw BadJson(BadJson::Kind::cut_short,
                    fmt::format("cut short: it ends after {}{}", counted(end, "byte"),
                                place.empty() ? "" : ", in " + place));
    }
    const std::string_view before = text_.substr(0, std::max<std::size_t>(position, 1) - 1);
    throw BadJson(
        BadJson::Kind::syntax,
        fmt::format("not valid JSON at line {}, column {}: {}",
                    std::count(before.begin(), before.end(), '\n') + 1,
                    before.size() - (before.rfind('\n') + 1) + 1, cause_in(error.what())));
  }

 private:
  struct Frame {
    JsonSlot slot;
    bool is_list = false;
    std::size_t count = 0;
    std::uint64_t seen = 0;
    std::string key;
  };

  /// The parser's message, without its preamble and its copy of the input.
  static std::string cause_in(std::string_view message) {
    message = message.substr(0, message.find("; last read"));
    const std::size_t dash = message.find(" - ");
    return printable(dash == std::string_view::npos ? "a number is out of range"
                                                    : message.substr(dash + 3));
  }

  /// Such as `results[3].outcome`.
  std::string path() const {
    std::string text;
    for (const Frame& frame : frames_) {
      if (frame.slot.shape == nullptr || frame.count == 0) break;
      text += frame.is_list ? fmt::format("[{}]", frame.count - 1)
                            : (text.empty() ? "" : ".") + excerpt(frame.key);
    }
    return text;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw BadJson(BadJson::Kind::shape, (frames_.empty() ? "it" : path()) + " " + cause);
  }

  JsonSlot next_slot() {
    if (++values_ > json_value_limit) {
      throw BadJson(BadJson::Kind::limit,
                    fmt::format("too large: more than the limit of {} values", json_value_limit));
    }
    if (frames_.empty() || !frames_.back().is_list) return next_;
    Frame& list = frames_.back();
    ++list.count;
    return list.slot.shape != nullptr ? list.slot.shape->item(list.slot.place) : JsonSlot();
  }

  bool scalar(const JsonScalar& value) {
    const auto [place, shape] = next_slot();
    if (shape != nullptr && (shape->take == nullptr || !shape->take(place, value))) {
      refuse(fmt::format("must be {}, not {}", shape->wanted(), description_of(value)));
    }
    return true;
  }

  bool open(bool is_list) {
    if (frames_.size() == json_depth_limit) {
      throw BadJson(BadJson::Kind::limit,
                    fmt::format("nested too deep: the limit is {} levels", json_depth_limit));
    }
    const JsonSlot slot = next_slot();
    const JsonShape* shape = slot.shape;
    if (shape != nullptr && (is_list ? shape->item == nullptr : shape->member == nullptr)) {
      refuse(fmt::format("must be {}, not {}", shape->wanted(),
                         is_list ? json_list() : json_object()));
    }
    frames_.push_back({slot, is_list});
    return true;
  }

  std::string_view text_;
  /// For the root, or for the value of the key that was just read.
  JsonSlot next_;
  std::vector<Frame> frames_;
  std::size_t values_ = 0;
};

/// Stores the value as a `Kept` if it is a `Given`.
template <typename Given, typename Kept, typename Place = Kept>
bool store(void* place, const JsonScalar& value) {
  const auto* given = std::get_if<Given>(&value);
  if (given != nullptr) *static_cast<Place*>(place) = static_cast<Kept>(*given);
  return given != nullptr;
}

bool take_number(void* place, const JsonScalar& value) {
  return store<double, double>(place, value) || store<std::uint64_t, double>(place, value) ||
         store<std::int64_t, double>(place, value);
}

bool take_property(void* place, const JsonScalar& value) {
  return store<bool, bool, PropertyValue>(place, value) ||
         store<std::uint64_t, std::uint64_t, PropertyValue>(place, value) ||
         store<std::string_view, std::string, PropertyValue>(place, value);
}

/// A property starts as an empty list of names, and its first item may make it one of numbers.
bool take_property_item(void* place, const JsonScalar& value) {
  auto& property = *static_cast<PropertyValue*>(place);
  auto* names = std::get_if<std::vector<std::string>>(&property);
  if (const auto* name = std::get_if<std::string_view>(&value)) {
    if (names != nullptr) names->emplace_back(*name);
    return names != nullptr;
  }
  const auto* number = std::get_if<std::uint64_t>(&value);
  if (number == nullptr || (names != nullptr && !names->empty())) return false;
  if (names != nullptr) property = std::vector<std::uint64_t>();
  std::get<std::vector<std::uint64_t>>(property).push_back(*number);
  return true;
}

JsonSlot property_item(void* place) {
  static constexpr JsonShape shape{
      [] { return std::string("text or a whole number, like the rest of its list"); },
      take_property_item};
  return {place, &shape};
}

JsonSlot as_query_error(void* place) {
  auto& property = *static_cast<PropertyValue*>(place);
  if (!std::holds_alternative<QueryError>(property)) property = QueryError();
  return slot_of(std::get<QueryError>(property));
}

JsonSlot query_error_member(void* place, std::string_view key, std::uint64_t& field) {
  const JsonSlot error = as_query_error(place);
  return error.shape->member(error.place, key, field);
}

const char* missing_in_query_error(void* place, std::uint64_t seen) {
  const JsonSlot error = as_query_error(place);
  return error.shape->missing(error.place, seen);
}

JsonSlot new_property(void* place, std::string_view name, std::uint64_t& /*field*/) {
  static constexpr JsonShape shape{
      [] { return std::string("text, true, false, a whole number from 0, a list or an error"); },
      take_property, property_item, query_error_member, missing_in_query_error};
  std::vector<Property>& entries = static_cast<Properties*>(place)->entries;
  entries.push_back({std::string(name), std::vector<std::string>()});
  return {&entries.back().value, &shape};
}

}  // namespace

std::string json_list() { return "a list"; }
std::string json_object() { return "an object"; }

JsonSlot slot_of(std::string& text) {
  static constexpr JsonShape shape{[] { return std::string("text"); },
                                   store<std::string_view, std::string>};
  return {&text, &shape};
}

JsonSlot slot_of(bool& truth) {
  static constexpr JsonShape shape{[] { return std::string("true or false"); }, store<bool, bool>};
  return {&truth, &shape};
}

JsonSlot slot_of(double& number) {
  static constexpr JsonShape shape{[] { return std::string("a number"); }, take_number};
  return {&number, &shape};
}

JsonSlot slot_of(Properties& properties) {
  static constexpr JsonShape shape{.wanted = json_object, .member = new_property};
  return {&properties, &shape};
}

void read_json(std::string_view text, JsonSlot root) {
  Reader reader(text, root);
  Json::sax_parse(text.begin(), text.end(), &reader);
}

}  // namespace clvet
