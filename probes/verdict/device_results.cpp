#include "probes/verdict/device_results.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "suites/framework/case_name.hpp"

namespace clvet {

std::vector<DeviceResults> results_by_device(const Report& report) {
  static const Icd unlisted;
  std::vector<DeviceResults> devices;
  std::map<std::string_view, std::size_t> places;
  const auto entry = [&](const std::string& id) -> DeviceResults& {
    const auto [place, is_new] = places.try_emplace(id, devices.size());
    if (is_new) devices.push_back({id, id, &unlisted});
    return devices[place->second];
  };
  for (const DeviceOfIcd& listed : devices_of(report.icds)) {
    DeviceResults& device = entry(listed.device->id);
    device.title = title_of(*listed.device);
    device.icd = listed.icd;
  }
  for (const Result& result : report.results) entry(result.device).results.push_back(&result);
  for (const DeviceMeasurement& measured : report.measurements) {
    entry(measured.device).figures.push_back(&measured.figure);
  }
  std::erase_if(devices, [](const DeviceResults& device) {
    return device.results.empty() && device.figures.empty();
  });
  return devices;
}

void SuiteTotals::add(const Result& result) {
  ++(is_known_failure(result) ? known_failures
                              : outcomes.at(static_cast<std::size_t>(result.outcome)));
}

std::size_t SuiteTotals::new_failures() const {
  return count(Outcome::fail) + count(Outcome::crash) + count(Outcome::timeout);
}

std::vector<SuiteTotals> suite_totals(const DeviceResults& device) {
  std::vector<SuiteTotals> totals;
  std::map<std::string_view, std::size_t> places;
  for (const Result* result : device.results) {
    const auto [place, is_new] = places.try_emplace(suite_of(result->name), totals.size());
    if (is_new) totals.push_back({place->first});
    totals[place->second].add(*result);
  }
  return totals;
}

std::vector<ResultGroup> notable_results(const DeviceResults& device) {
  using Key = std::pair<Concern, std::string_view>;
  std::map<Key, std::vector<const Result*>> sorted;
  for (const Result* result : device.results) {
    if (is_known_failure(*result)) {
      sorted[Key(Concern::known_failure, result->reason)].push_back(result);
    } else if (is_failure(result->outcome)) {
      sorted[Key(Concern::new_failure, group_of(result->name))].push_back(result);
    } else if (result->verdict == Verdict::unexpected_pass) {
      sorted[Key(Concern::unexpected_pass, result->reason)].push_back(result);
    }
  }
  std::vector<ResultGroup> groups;
  groups.reserve(sorted.size());
  for (auto& [key, results] : sorted) groups.push_back({key.first, key.second, std::move(results)});
  return groups;
}

}  // namespace clvet
