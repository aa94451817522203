#include "probes/report/redaction.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "probes/report/report_json.hpp"
#include "probes/report/wording.hpp"

namespace clvet {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Names of hosts and users that tell nobody apart, or that reports use in another sense.
constexpr std::string_view ordinary_words =
    "admin alpha amd amd64 api app arch arm arm64 armhf base bench beta big bin blue bookworm box "
    "buffer build builder buildd cache call case char check clang client clover cloud clvet code "
    "compiler compute computer conda container copy core cpu cuda daemon data debci debian debug "
    "default demo desktop dev developer device docker dot double driver edge error etc event "
    "fail fedora file float fork forky geforce git github gitlab gnu gpu green group guest half "
    "home host hostname i386 icd image index info int intel item jenkins kernel lab laptop lib "
    "library limit linux list llvm llvmpipe loader local localdomain localhost log long machine "
    "main map mark master math max media memory mesa min mix mnt name new nobody node none null "
    "nvidia oclgrind one opencl opt order pass path pixel platform pocl probe program queue "
    "radeon read red render report result rocm root run runner rusticl sample sandbox sbuild seed "
    "serial server set share short sid sin size skip slice source src srv stable status store sum "
    "sys system tan tesla test testing the time tmp trixie type ubuntu unknown unstable user usr "
    "uuid value var vector version video wait will work worker workstation write zero "
    "adreno epyc haswell instinct iris jetson mali navi orin quadro ryzen skylake tegra "
    "threadripper titan vega xeon";

/// What a name follows where it is plainly one.
constexpr std::array user_leads{
    "~",         "user ",      "user=",     "user: ",  "username ", "logname=",
    "username=", "username: ", "owned by ", "/media/", "/users/",   "/scratch/"};
constexpr std::array host_leads{"@",         "host=",      "host: ",   "hostname ",
                                "hostname=", "hostname: ", "on host ", "://"};
constexpr std::array serial_leads{"serial number", "serial_number", "serial-number",
                                  "serialnumber",  "serial no",     "serial",
                                  "s/n",           "unique_id",     "unique id"};

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_hex(char letter) { return is_digit(letter) || (letter >= 'a' && letter <= 'f'); }
bool is_alphanumeric(char letter) { return is_digit(letter) || (letter >= 'a' && letter <= 'z'); }
bool is_in_name(char letter) {
  return is_alphanumeric(letter) || letter == '-' || letter == '_' ||
         static_cast<unsigned char>(letter) >= 0x80;
}

/// Such as `h100`, `rtx4090` or `7900xtx`. Machines are often called after their GPU.
bool is_model_number(std::string_view name) {
  constexpr std::array<std::string_view, 17> series{"",   "a",   "b",   "h",   "k",    "l",
                                                    "p",  "t",   "v",   "gb",  "gh",   "mi",
                                                    "rx", "gfx", "gtx", "rtx", "znver"};
  const std::size_t digits = name.find_first_of("0123456789");
  if (digits == nowhere || std::ranges::count(series, name.substr(0, digits)) == 0) return false;
  const std::size_t end = std::min(name.find_first_not_of("0123456789", digits), name.size());
  return name.size() - end <= 3 && name.size() <= 9;
}

/// A place in a text in lower case.
struct Cursor {
  std::string_view text;
  std::size_t at;

  std::string_view before() const { return text.substr(0, at); }
  std::string_view rest() const { return text.substr(at); }
  char previous() const { return at == 0 ? ' ' : text[at - 1]; }
  char ahead(std::size_t offset) const {
    return at + offset < text.size() ? text[at + offset] : ' ';
  }
  /// Whether a name of a file, host or user that starts here can end after so many bytes.
  bool name_ends(std::size_t length) const {
    return !is_in_name(ahead(length)) && !(ahead(length) == '.' && is_in_name(ahead(length + 1)));
  }
  template <typename Leads>
  bool follows(const Leads& leads) const {
    std::string_view lead_in = before();
    if (lead_in.ends_with('\'') || lead_in.ends_with('"')) lead_in.remove_suffix(1);
    return std::ranges::any_of(leads, [lead_in](const char* it) { return lead_in.ends_with(it); });
  }
  /// The letters, digits and `extra` characters that stand just before it, up to a limit.
  std::string_view word_before(std::string_view extra) const {
    constexpr std::size_t longest = 64;
    std::size_t start = at;
    while (start > 0 && at - start < longest &&
           (is_alphanumeric(text[start - 1]) || extra.find(text[start - 1]) != nowhere)) {
      --start;
    }
    return text.substr(start, at - start);
  }
};

struct Match {
  std::size_t length = 0;
  std::string_view placeholder;
  /// What gives the text back in its owner's shell, if anything does.
  std::string_view expansion;
};

std::size_t length_of_form(const Cursor& cursor, std::string_view form) {
  for (std::size_t i = 0; i < form.size(); ++i) {
    if (form[i] == 'x' ? !is_hex(cursor.ahead(i)) : cursor.ahead(i) != form[i]) return 0;
  }
  return form.size();
}

std::size_t uuid_length(const Cursor& cursor) {
  const std::size_t length = length_of_form(cursor, "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx");
  if (length != 0 || !cursor.before().ends_with("gpu-")) return length;
  // ROCm's ids.
  return is_hex(cursor.ahead(16)) ? 0 : length_of_form(cursor, "xxxxxxxxxxxxxxxx");
}

/// A word with a digit, after `serial number: ` or the like.
std::size_t serial_length(const Cursor& cursor) {
  constexpr std::string_view separators = " :=#.\"'";
  if (!is_alphanumeric(cursor.ahead(0)) || separators.find(cursor.previous()) == nowhere) return 0;
  const Cursor label{cursor.text, cursor.before().find_last_not_of(separators) + 1};
  if (!label.follows(serial_leads)) return 0;
  std::size_t length = 0;
  while (is_in_name(cursor.ahead(length))) ++length;
  return length >= 4 && std::ranges::any_of(cursor.rest().substr(0, length), is_digit) ? length : 0;
}

/// Anybody's name in `/home/NAME`.
std::size_t owner_length(const Cursor& cursor) {
  if (!cursor.before().ends_with("/home/") || !is_in_name(cursor.ahead(0))) return 0;
  std::size_t length = 0;
  while (!cursor.name_ends(length) || cursor.ahead(length) == '\\') ++length;
  return length;
}

/// The domain after a host's short name. One label alone is more likely a file's extension.
std::size_t domain_length(const Cursor& cursor) {
  std::size_t length = 0;
  while (cursor.ahead(0) == '.' && !cursor.name_ends(length)) ++length;
  const std::string_view domain = cursor.rest().substr(0, length);
  const bool is_domain = std::ranges::count(domain, '.') >= 2 && !is_digit(domain.back());
  return is_domain || domain == ".local" || domain == ".lan" ? length : 0;
}

/// Follows a shell's quotes through a command.
class Quoting {
 public:
  void pass(char letter) {
    if (escaped_) {
      escaped_ = false;
    } else if (letter == '\\' && quote_ != '\'') {
      escaped_ = true;
    } else if (quote_ == 0 && (letter == '\'' || letter == '"')) {
      quote_ = letter;
    } else if (letter == quote_) {
      quote_ = 0;
    }
  }
  std::string expanding(std::string_view expansion) const {
    const std::string closing = quote_ == 0 ? "" : std::string(1, quote_);
    return closing + '"' + std::string(expansion) + '"' + closing;
  }

 private:
  char quote_ = 0;
  bool escaped_ = false;
};

class Redactor {
 public:
  Redactor(const Identity& identity, const std::set<std::string>& vocabulary) {
    for (const std::string& home : identity.homes) add(home, Kind::home, false);
    for (const std::string& serial : identity.serials) add(serial, Kind::serial, false);
    const auto add_name = [&](const std::string& name, Kind kind) {
      add(name, kind,
          name.size() <= 2 || is_model_number(lower_case(name)) ||
              vocabulary.contains(lower_case(name)));
    };
    for (const std::string& user : identity.users) {
      // Every machine has a root, and findings speak of it.
      if (user != "root") add_name(user, Kind::user);
    }
    for (const std::string& host : identity.hosts) {
      add_name(host, Kind::host);
      add_name(host.substr(0, host.find('.')), Kind::host);
    }
    // The longest first: a host may be called after its user.
    std::sort(secrets_.begin(), secrets_.end(), [](const Secret& one, const Secret& other) {
      return std::pair(other.text.size(), one.kind) < std::pair(one.text.size(), other.kind);
    });
  }

  void redact(std::string& text, bool is_command) const {
    const std::string lower = lower_case(text);
    std::string result;
    Quoting quoting;
    for (std::size_t at = 0; at < text.size();) {
      const Match match = match_at({lower, at});
      if (match.length == 0) {
        quoting.pass(text[at]);
        result += text[at++];
        continue;
      }
      result += is_command && !match.expansion.empty() ? quoting.expanding(match.expansion)
                                                       : std::string(match.placeholder);
      at += match.length;
    }
    text = std::move(result);
  }

 private:
  enum class Kind { home, serial, user, host };
  struct Secret {
    std::string text;
    Kind kind;
    bool ordinary;
  };

  void add(const std::string& text, Kind kind, bool ordinary) {
    if (!text.empty()) secrets_.push_back({lower_case(text), kind, ordinary});
  }

  static bool is_name_at(const Cursor& cursor, const Secret& name) {
    // A name as long as this is no part of another word by chance.
    constexpr std::size_t unmistakable = 8;
    const std::size_t length = name.text.size();
    if (!name.ordinary) {
      if (cursor.word_before("_").starts_with("cl_")) return false;
      return length >= unmistakable ||
             (!is_alphanumeric(cursor.previous()) && !is_alphanumeric(cursor.ahead(length)));
    }
    if (name.kind == Kind::host) {
      return cursor.follows(host_leads) && !is_in_name(cursor.ahead(length)) &&
             !is_architecture(cursor);
    }
    // `pocl@i386:0` is a device, and `user event` is no user.
    const bool is_word = length > 2 && cursor.before().ends_with("user ");
    const Cursor after{cursor.text, std::min(cursor.at + length + 1, cursor.text.size())};
    const bool at_host =
        cursor.ahead(length) == '@' && !is_in_name(cursor.previous()) && !is_architecture(after);
    return at_host || (cursor.follows(user_leads) && cursor.name_ends(length) && !is_word);
  }

  static bool is_architecture(const Cursor& cursor) {
    constexpr std::array starts{"amd64", "arm",   "i386",    "loong64",
                                "mips",  "ppc64", "riscv64", "s390x"};
    return std::ranges::any_of(starts,
                               [&](const char* it) { return cursor.rest().starts_with(it); });
  }

  static Match match_of(const Cursor& cursor, const Secret& secret) {
    const std::size_t length = secret.text.size();
    if (secret.kind == Kind::serial) return {length, "[serial]"};
    if (secret.kind == Kind::home) {
      // `-I/root` names that home, and `/opt/root` does not.
      const bool starts_path = cursor.word_before("/._-~").find_first_of("/.~") == nowhere ||
                               cursor.before().ends_with("://");
      return starts_path && cursor.name_ends(length) ? Match{length, "~", "$HOME"} : Match();
    }
    if (!is_name_at(cursor, secret)) return {};
    if (secret.kind == Kind::user) return {length, "[user]", "$USER"};
    return {length + domain_length({cursor.text, cursor.at + length}), "[host]", "$(uname -n)"};
  }

  Match match_at(const Cursor& cursor) const {
    if (const std::size_t length = uuid_length(cursor)) return {length, "[uuid]"};
    Match match;
    for (const Secret& secret : secrets_) {
      if (match.length == 0 && cursor.rest().starts_with(secret.text)) {
        match = match_of(cursor, secret);
      }
    }
    const std::size_t owner = owner_length(cursor);
    if (owner > match.length) return {owner, "[user]"};
    return match.length != 0 ? match : Match{serial_length(cursor), "[serial]"};
  }

  std::vector<Secret> secrets_;
};

/// Walks the lists of fields that JSON is written from, so that no saved field is missed.
struct TextVisitor {
  const Redactor& redactor;

  template <typename T>
  void operator()(std::string_view key, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
      if (key != "case" && key != "code") redactor.redact(value, key == "fix");
    } else if constexpr (std::is_same_v<T, Properties>) {
      for (Property& entry : value.entries) {
        std::visit([this](auto& held) { (*this)("", held); }, entry.value);
      }
    } else if constexpr (HasFields<T>) {
      fields(*this, value);
    } else if constexpr (requires { value.has_value(); }) {
      if (value.has_value()) (*this)(key, *value);
    } else if constexpr (requires { value.second; }) {
      (*this)(key, value.second);
    } else if constexpr (requires { value.begin(); }) {
      for (auto& item : value) (*this)(key, item);
    }
  }
  template <typename T>
  void optional(std::string_view key, T& value) {
    (*this)(key, value);
  }
};

/// Moves the properties that are identifiers out, since a driver may print them too.
void take_identifiers(Properties& properties, std::vector<std::string>& serials) {
  std::erase_if(properties.entries, [&serials](const Property& entry) {
    const std::string name = lower_case(entry.name);
    const auto has = [&name](const char* part) { return name.find(part) != nowhere; };
    if (!has("uuid") && !has("luid") && !has("serial")) return false;
    const auto* text = std::get_if<std::string>(&entry.value);
    // A short one, or one that is mostly zeros, would match numbers in messages.
    if (text != nullptr && std::set(text->begin(), text->end()).size() >= 6) {
      serials.push_back(*text);
      std::erase(serials.emplace_back(*text), '-');
    }
    return !std::holds_alternative<bool>(entry.value) &&
           !std::holds_alternative<QueryError>(entry.value);
  });
}

/// The ordinary words, and those of the report that no user chose.
std::set<std::string> vocabulary_of(const Report& report, const Identity& identity) {
  std::set<std::string> words;
  for (std::string& word : split(ordinary_words, ' ')) words.insert(std::move(word));
  std::string own = " " + report.host.os + ' ';
  for (const Result& result : report.results) own += result.name + ' ';
  own = lower_case(std::move(own));
  for (const auto* names : {&identity.users, &identity.hosts}) {
    for (const std::string& given : *names) {
      const std::string name = lower_case(given.substr(0, given.find('.')));
      for (std::size_t at = 0; !name.empty() && (at = own.find(name, at + 1)) != nowhere;) {
        const Cursor cursor{own, at};
        if (is_alphanumeric(cursor.previous()) || is_alphanumeric(cursor.ahead(name.size())))
          continue;
        words.insert(name);
        break;
      }
    }
  }
  return words;
}

}  // namespace

Report redacted(Report report, const Identity& identity) {
  Identity known = identity;
  for (Icd& icd : report.icds) {
    for (Platform& platform : icd.platforms) {
      take_identifiers(platform.properties, known.serials);
      for (ListedDevice& device : platform.devices) {
        take_identifiers(device.properties, known.serials);
      }
    }
  }
  const Redactor redactor(known, vocabulary_of(report, identity));
  TextVisitor visitor{redactor};
  fields(visitor, report);
  return report;
}

}  // namespace clvet
