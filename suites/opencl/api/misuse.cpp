#include "suites/opencl/api/misuse.hpp"

#include <algorithm>

namespace clvet::opencl::host_api {

SpecRule error_rule(std::string_view function, Errors errors, std::string_view condition,
                    const Versions& versions) {
  std::string demand = fmt::format("{} returns {}", function, status_text(errors.wanted));
  if (errors.other != Errors::none) demand += " or " + status_text(errors.other);
  demand += fmt::format(" if {}", condition);
  if (errors.arguable[0] != 0) demand += ", though another error arguably fits";
  const SpecRule rule = function_rule(demand, versions);
  return errors.wanted == CL_SUCCESS ? rule : rule.about(Topic::misuse);
}

void expect_errors(Stage& stage, std::string_view function, Errors errors,
                   const std::function<cl_int()>& commit, std::string_view how) {
  std::vector<cl_int> right{errors.wanted};
  if (errors.other != Errors::none) right.push_back(errors.other);
  const AllowedStatuses allowed(stage.api, function, right);
  const cl_int status = commit();
  try {
    expect_returned(function, status, right, how);
  } catch (Failure& failure) {
    if (status < 0 && std::ranges::count(errors.arguable, status) != 0)
      failure.fault.impact = Impact::advisory;
    throw;
  }
}

void add_misuses(Registry& registry, std::span<const Misuse> misuses) {
  std::map<std::string_view, std::vector<StagedCase>> by_function;
  for (const Misuse& misuse : misuses) {
    const std::string_view function = misuse.name.substr(0, misuse.name.find('/'));
    by_function[function].push_back(
        {{fmt::format("api/error/{}", misuse.name),
          error_rule(function, misuse.errors, misuse.condition, misuse.versions)},
         [&misuse, function](Stage& stage) {
           expect_errors(stage, function, misuse.errors, [&] { return misuse.commit(stage); });
         }});
  }
  for (auto& [function, cases] : by_function) registry.add(staged_batch(std::move(cases)));
}

}  // namespace clvet::opencl::host_api
