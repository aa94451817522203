// Takes out of a text what tells whose machine it is from.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace clvet {

struct Private {
  std::string text;
  /// What gives the text back in its owner's shell, such as `$HOME`. Empty if nothing does.
  std::string expansion;
};

/// What is private besides serial numbers, UUIDs and the folders of /home, which show by their
/// form.
struct Identity {
  std::vector<Private> hosts;
  std::vector<Private> users;
  std::vector<Private> homes;
  /// Such as the machine's id.
  std::vector<std::string> serials;
};

class Redactor {
 public:
  enum class Use {
    /// A home becomes `~`, and the rest `[host]`, `[user]`, `[serial]` and `[uuid]`. A name that
    /// is short or an ordinary word is replaced only where it is plainly a name, as after `@`.
    text,
    /// What reports are matched on, such as a device's name. Every name counts as ordinary.
    name,
    /// For a shell: `"$HOME"` and the like, so that it still works for its owner.
    command,
    /// The same words without a shell's quotes, for `restored`.
    restorable
  };

  explicit Redactor(const Identity& identity,
                    const std::set<std::string>& more_ordinary_words = {});

  /// But for Use::restorable, a second pass changes nothing.
  std::string operator()(std::string_view text, Use use = Use::text) const;

 private:
  enum class Kind { home, serial, user, host };
  struct Secret {
    Private given;
    std::string lower;
    Kind kind;
    bool ordinary;
  };
  struct Match;

  Match match_at(std::string_view text, std::string_view lower, std::size_t at,
                 bool only_plain_names) const;

  std::vector<Secret> secrets_;
};

/// Undoes Use::restorable, for the same user on the same machine. A blank such as `${THAT_UUID:?}`,
/// which stands for what no shell can give back, is filled if `variables` has it.
std::string restored(std::string_view text, const Identity& identity,
                     const std::map<std::string, std::string>& variables = {});
bool has_blank(std::string_view text);

/// One word for its owner's shell, from a text that may have been redacted.
std::string owners_word(std::string_view redacted);

}  // namespace clvet
