// Asks probes what there is: the loader, the cases, and each ICD's platforms and devices.
#pragma once

#include <vector>

#include "probes/runner/probe_process.hpp"

namespace clvet {

/// These two load no driver. They throw Interrupted.
LoaderFacts ask_about_loader(const Supervisor& supervisor, Seconds limit);
/// The cases of every API that has a probe.
Catalogue ask_for_catalogue(const Supervisor& supervisor);

struct SurveyOptions {
  Seconds limit;
  bool every_property = false;
  EnvironmentChanges environment;
  Scope scope = Scope::alone;
};

/// Fills in the ICD's status, platforms and devices. A query that ends a probe costs only its own
/// answer: a new probe is told to leave it out. Throws Interrupted.
void survey_icd(const Supervisor& supervisor, const SurveyOptions& options, Icd& icd);

/// Surveys the ICDs side by side and finds their packages. After an interrupt, gives those that
/// were done.
std::vector<Icd> survey_icds(const Supervisor& supervisor, const SurveyOptions& options,
                             std::vector<Icd> icds);

}  // namespace clvet
