#include <boost/test/unit_test.hpp>

#include "probes/saved/baseline.hpp"
#include "probes/saved/expectations_file.hpp"

using namespace clvet;
using enum Outcome;

BOOST_AUTO_TEST_SUITE(baseline_test)

const CasesByApi cases{{"opencl", {"s/g/a", "s/g/b", "s/h/c"}}};

Report run_of(const std::map<std::string, Outcome>& outcomes, const std::string& name = "Chip 1",
              const std::string& version = "3.1", const std::string& architecture = "amd64") {
  Report run{.icds = {{.id = "x", .architecture = architecture}}};
  run.icds[0].platforms = {{"P", {}, {{"x:0", name, {}, {{{"CL_DRIVER_VERSION", version}}}}}}};
  for (const auto& [its_name, outcome] : outcomes) {
    run.results.push_back({"x:0", its_name, outcome, Verdict::ok, "wrong"});
  }
  return run;
}

bool excuses(const std::string& file, Report run) {
  const Expectations own = expectations_for(devices_of(run.icds).at(0), parse_expectations(file));
  give_verdict(run.results.at(0), own);
  return is_known_failure(run.results.at(0));
}

BOOST_AUTO_TEST_CASE(a_baseline_holds_for_its_device_after_updates_and_for_no_other) {
  const std::map<std::string, Outcome> failure{{"s/g/a", fail}};
  const std::string file = updated_baseline(
      "", run_of(failure, "Card 6 (radeonsi, navi23, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)"),
      cases);
  BOOST_TEST(excuses(file, run_of(failure, "Card 6 (navi23, ACO, DRM 3.64, 6.16.1)", "26.2")),
             file);
  BOOST_TEST(!excuses(file, run_of(failure, "Card 6 XT (navi23, ACO, DRM 3.64, 6.16.1)")));
  BOOST_TEST(!excuses(file, run_of(failure, "Card 6 (navi23)", "3.1", "i386")));
}

BOOST_AUTO_TEST_CASE(any_name_matches_what_is_written_for_it) {
  for (const char* name :
       {"A # B", "#1", "\"Q\"", "!x", "a\xc2\xa0z", "a\nb\xff", "(x)", "", "*"}) {
    Report run = run_of({{"s/g/a", fail}}, name);
    run.icds[0].platforms[0].name = name;
    BOOST_TEST(excuses(updated_baseline("", run, cases), run), name);
  }
}

BOOST_AUTO_TEST_CASE(what_a_run_says_nothing_of_is_kept_word_for_word) {
  const Report run = run_of({{"s/g/a", pass}, {"s/h/c", skip}});
  for (const std::string lines :
       {"fail   s/g/b  # mine", "fail s/g", "fail s/*", "flaky s/g/a", "fail s/h/c", "fail cuda/x",
        "driver: Other\nfail s/g/a", "device: Chip 2\nfail s/g/a", "version: 5.0\nfail s/g/a",
        "version: >= 3\nfail s/g/a", "architecture: amd64 arm64\nfail s/g/a"}) {
    const std::string file = "# Ours.\nformat: 1\n\nreason: Bug #12.\n" + lines + '\n';
    BOOST_TEST(updated_baseline(file, run, cases) == file);
  }
}

BOOST_AUTO_TEST_CASE(what_a_run_disproves_goes_and_its_failures_come) {
  const std::string file =
      "# Ours.\n\nreason: One.\ndriver: P\nversion: 3.1\nfail s/g\n\n"
      "reason: Two.\ndriver: P\ndevice: Chip\nfail s/g/a\nfail s/h/c\n";
  const Report run = run_of({{"s/g/a", pass}, {"s/g/b", crash}, {"s/h/c", fail}});
  const std::string updated = updated_baseline(file, run, cases);
  BOOST_TEST(
      updated ==
      "# Ours.\n\nreason: Two.\ndriver: P\ndevice: Chip\nfail s/h/c\n\n"
      "reason: s/g: wrong\ndriver: P\ndevice: \"Chip 1\"\narchitecture: amd64\ncrash s/g/b\n");
  BOOST_TEST(updated_baseline(updated, run, cases) == updated);
}

BOOST_AUTO_TEST_CASE(shards_add_up_to_the_whole_runs_baseline) {
  const std::string first = updated_baseline("", run_of({{"s/g/a", fail}}), cases);
  BOOST_TEST(updated_baseline(first, run_of({{"s/g/b", fail}}), cases) ==
             updated_baseline("", run_of({{"s/g/a", fail}, {"s/g/b", fail}}), cases));
}

BOOST_AUTO_TEST_CASE(a_case_that_could_not_run_is_neither_listed_nor_dropped) {
  const std::string file = "reason: r\ncrash s/g/a\n";
  Report run = run_of({{"s/g/a", fail}, {"s/g/b", fail}});
  for (Result& result : run.results) result.obstacle = Obstacle::device_lost;
  BOOST_TEST(updated_baseline(file, run, cases) == file);
}

BOOST_AUTO_TEST_CASE(only_a_run_like_the_one_that_found_a_failure_shows_that_it_is_gone) {
  const auto at = [](Outcome outcome, Level level, std::uint64_t seed) {
    Report run = run_of({{"s/g/a", outcome}});
    run.tool = {.level = level, .seed = seed};
    return run;
  };
  const std::string file = updated_baseline("", at(fail, Level::full, 7), cases);
  BOOST_TEST(updated_baseline(file, at(pass, Level::standard, 7), cases) == file);
  BOOST_TEST(updated_baseline(file, at(pass, Level::full, 1), cases) == file);
  BOOST_TEST(parse_expectations(updated_baseline(file, at(pass, Level::full, 7), cases)).empty());
}

BOOST_AUTO_TEST_CASE(one_device_does_not_disprove_what_is_listed_for_others_too) {
  for (const char* file : {"reason: r\nfail s/g/a\n", "reason: r\ndriver: P\nfail s/g/a\n"}) {
    BOOST_TEST(updated_baseline(file, run_of({{"s/g/a", pass}}), cases) == file);
  }
}

BOOST_AUTO_TEST_SUITE_END()
