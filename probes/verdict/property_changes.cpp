#include "probes/verdict/property_changes.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "probes/text/property_text.hpp"
#include "probes/text/wording.hpp"

namespace clvet {
namespace {

using Names = std::set<std::string>;

bool lists_extensions(std::string_view name) { return name.ends_with("_EXTENSIONS"); }

std::vector<std::string> only_in(const Names& some, const Names& others) {
  std::vector<std::string> names;
  std::set_difference(some.begin(), some.end(), others.begin(), others.end(),
                      std::back_inserter(names));
  std::erase(names, "");
  return names;
}

Names names_in(const std::vector<std::string>& list) { return {list.begin(), list.end()}; }

void add_extensions(std::vector<Delta>& changes, const std::string& before,
                    const std::string& after) {
  const Names olds = names_in(split(before, ' '));
  const Names news = names_in(split(after, ' '));
  for (const std::string& name : only_in(olds, news)) {
    changes.push_back({ChangeKind::extension, name, "yes", "", true});
  }
  for (const std::string& name : only_in(news, olds)) {
    changes.push_back({ChangeKind::extension, name, "", "yes"});
  }
}

void add_change(std::vector<Delta>& changes, const Property& before, const Property& after) {
  if (before.value == after.value || before.name.ends_with("_EXTENSIONS_WITH_VERSION")) return;
  const auto* old_text = std::get_if<std::string>(&before.value);
  const auto* new_text = std::get_if<std::string>(&after.value);
  if (lists_extensions(before.name) && old_text != nullptr && new_text != nullptr) {
    add_extensions(changes, *old_text, *new_text);
    return;
  }
  const auto* old_list = std::get_if<std::vector<std::string>>(&before.value);
  const auto* new_list = std::get_if<std::vector<std::string>>(&after.value);
  if (old_list != nullptr && new_list != nullptr) {
    const std::string lost = join(only_in(names_in(*old_list), names_in(*new_list)), ", ");
    const std::string gained = join(only_in(names_in(*new_list), names_in(*old_list)), ", ");
    if (lost.empty() && gained.empty()) return;
    changes.push_back({ChangeKind::property, before.name, lost.empty() ? "" : "with " + lost,
                       gained.empty() ? "" : "with " + gained});
    return;
  }
  const bool broke = std::holds_alternative<QueryError>(after.value) &&
                     !std::holds_alternative<QueryError>(before.value);
  changes.push_back(
      {ChangeKind::property, before.name, value_text(before), value_text(after), broke});
}

void add_properties(std::vector<Delta>& changes, const Properties& before, const Properties& after,
                    bool asked_alike) {
  std::map<std::string_view, const Property*> olds;
  for (const Property& property : before.entries) olds.emplace(property.name, &property);
  for (const Property& property : after.entries) {
    if (const auto old = olds.extract(property.name)) {
      add_change(changes, *old.mapped(), property);
    } else if (asked_alike) {
      changes.push_back({ChangeKind::property, property.name, "", value_text(property)});
    }
  }
  if (!asked_alike) return;
  for (const auto& [name, property] : olds) {
    changes.push_back({ChangeKind::property, property->name, value_text(*property), ""});
  }
}

/// A platform lists its own extensions, and those that all its devices have, so another device or
/// a tidier list can take one from it. Only the loss of one of its own is a regression.
void mark_as_platforms(std::vector<Delta>& changes, const ListedDevice& before,
                       const ListedDevice& after) {
  const Names olds = names_in(split(before.properties.text("CL_DEVICE_EXTENSIONS"), ' '));
  const Names news = names_in(split(after.properties.text("CL_DEVICE_EXTENSIONS"), ' '));
  std::erase_if(changes, [&](const Delta& change) {
    return change.kind == ChangeKind::extension &&
           olds.contains(change.name) != news.contains(change.name);
  });
  for (Delta& change : changes) {
    if (change.kind != ChangeKind::extension) continue;
    change.kind = ChangeKind::platform_extension;
    change.regression = change.regression && !news.contains(change.name);
  }
}

/// Each format, with the image types and accesses that it is listed for.
std::map<std::string, Names> uses_of(const Properties& image_formats) {
  std::map<std::string, Names> uses;
  for (const Property& entry : image_formats.entries) {
    if (const auto* formats = std::get_if<std::vector<std::string>>(&entry.value)) {
      for (const std::string& format : *formats) uses[format].insert(entry.name);
    }
  }
  return uses;
}

void add_image_formats(std::vector<Delta>& changes, const Properties& before,
                       const Properties& after) {
  std::map<std::string, Names> olds = uses_of(before);
  std::map<std::string, Names> news = uses_of(after);
  for (const auto& entry : olds) news.try_emplace(entry.first);
  const auto count = [](const Names& uses) {
    return uses.empty() ? "" : counted(uses.size(), "use");
  };
  for (const auto& [format, uses] : news) {
    const Names& old_uses = olds[format];
    if (uses == old_uses) continue;
    const std::vector<std::string> lost = only_in(old_uses, uses);
    std::string detail;
    if (!uses.empty() && !old_uses.empty()) {
      detail = lost.empty() ? "gains " + join(only_in(uses, old_uses), ", ")
                            : "loses " + join(lost, ", ");
    }
    changes.push_back(
        {ChangeKind::image_format, format, count(old_uses), count(uses), !lost.empty(), detail});
  }
}

}  // namespace

std::vector<Delta> property_changes(const DeviceOfIcd& before, const DeviceOfIcd& after) {
  // Only `--all` lists image formats; a property that one run did not ask for is no change.
  const bool all_before = !before.device->image_formats.empty();
  const bool all_after = !after.device->image_formats.empty();
  std::vector<Delta> changes;
  add_properties(changes, before.platform->properties, after.platform->properties,
                 all_before == all_after);
  mark_as_platforms(changes, *before.device, *after.device);
  add_properties(changes, before.device->properties, after.device->properties,
                 all_before == all_after);
  if (all_before && all_after) {
    add_image_formats(changes, before.device->image_formats, after.device->image_formats);
  }
  return changes;
}

}  // namespace clvet
