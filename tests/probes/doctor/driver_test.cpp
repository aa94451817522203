#include <csignal>
#include <filesystem>
#include <thread>

#include "probes/doctor/lab.hpp"
#include "probes/system/files.hpp"
#include "probes/text/wording.hpp"
#include "tests/harness/report.hpp"
#include "tests/probes/doctor/patient.hpp"

namespace clvet::testing {

BOOST_FIXTURE_TEST_SUITE(driver_test, Patient)

BOOST_AUTO_TEST_CASE(a_driver_that_dies_is_named_with_its_call_and_disabled) {
  add_stand_in("plain");
  for (const auto& [action, code] :
       {std::pair{"crash", "driver-crashed"}, {"exit", "driver-exited"}}) {
    add_faulty("faulty", action + std::string(" clGetDeviceInfo"));
    const Finding finding = examine().expect_only_error(code, "faulty");
    BOOST_TEST(contains(finding.message, "clGetDeviceInfo"), finding.message);
    expect_cured_by(finding);
  }
}

BOOST_AUTO_TEST_CASE(a_driver_that_harms_no_other_is_not_disabled) {
  add_faulty("faulty", "crash clGetDeviceIDs");
  BOOST_TEST(examine().expect_only_error("driver-crashed", "faulty").fix == "");
  BOOST_TEST(!contains(run({"list"}).out, ".disabled"));
  add_stand_in("plain");
  add_faulty("faulty", "fail clBuildProgram");
  BOOST_TEST(examine().expect("kernel-build-failed", Severity::error, "faulty").fix == "");
}

BOOST_AUTO_TEST_CASE(a_driver_that_hangs_is_named) {
  add_faulty("faulty", "hang load");
  examine({"--timeout", "1"}).expect_only_error("driver-hung", "faulty");
}

BOOST_AUTO_TEST_CASE(the_library_that_it_died_in_is_named) {
  install("libcrasher.so", "lib/libcrasher.so");
  environment["LD_LIBRARY_PATH"] = path("lib");
  add_icd("crashing", install("libcrashing.so", "libcrashing.so"));
  examine().expect_only_error("driver-crashed", "inside libcrasher.so");
}

BOOST_AUTO_TEST_CASE(a_driver_without_its_hardware_is_a_note) {
  add_stand_in("empty");
  const Examination alone = examine();
  alone.expect("platform-empty", Severity::note, "empty");
  BOOST_TEST(alone.status == 77);
  add_stand_in("plain");
  add_stand_in("absent");
  examine().expect_healthy();
}

BOOST_AUTO_TEST_CASE(drivers_that_work_only_apart_are_narrowed_to_the_pair) {
  add_pocl();
  for (const char* id : {"first", "jealous", "last"}) add_stand_in(id);
  const Finding finding = examine().expect_only_error("drivers-conflict", "jealous and pocl");
  BOOST_TEST(finding.subject == "jealous, pocl");
  expect_cured_by(finding);
}

BOOST_AUTO_TEST_CASE(a_bad_value_of_a_drivers_variable_is_found_by_trying) {
  add_pocl();
  environment["POCL_DEVICES"] = "nonsense";
  environment["POCL_AFFINITY"] = "0";
  const Finding finding = examine().expect_only_error("variable-invalid", "POCL_DEVICES=nonsense");
  BOOST_TEST(finding.fix == "unset POCL_DEVICES");
  expect_cured_by(finding);
}

BOOST_AUTO_TEST_CASE(a_variable_that_nobody_knows_is_found_among_many) {
  add_stand_in("plain");
  for (char letter = 'A'; letter <= 'Z'; ++letter) environment[{letter, '_', 'X'}] = "1";
  environment["STAND_IN_HIDE"] = "secret";
  const Examination examination = examine();
  const Finding finding = examination.expect("platform-empty", Severity::warning, "STAND_IN_HIDE");
  BOOST_TEST(finding.fix == "unset STAND_IN_HIDE");
  BOOST_TEST(!contains(examination.json, "secret"));
  expect_cured_by(finding);
}

BOOST_AUTO_TEST_CASE(rusticl_needs_its_variable,
                     *needs_file("/etc/OpenCL/vendors/rusticl.icd", "mesa-opencl-icd")) {
  add_icd("rusticl", system_library("rusticl"));
  const Finding finding = examine().expect("driver-needs-variable", Severity::warning, "rusticl");
  BOOST_TEST(finding.fix.starts_with("export RUSTICL_ENABLE="));
  BOOST_TEST(finding.fix_verified);
}

BOOST_AUTO_TEST_CASE(a_report_tests_a_driver_that_needs_a_variable_and_the_overview_says_it_did_not,
                     *needs_file("/etc/OpenCL/vendors/rusticl.icd", "mesa-opencl-icd")) {
  add_icd("rusticl", system_library("rusticl"));
  const std::string saved = path("report.json");
  const Finished reported =
      run({"report", "kernels/basic/vector-add", "--no-bench", "--json", saved});
  const Reported report = report_of(*this, {"show", saved});
  BOOST_TEST(report.icd("rusticl").at("enabled_by_clvet") == true);
  BOOST_TEST(report.result("kernels/basic/vector-add").at("outcome") == "pass");
  BOOST_TEST(!contains(reported.err, "no device"), reported.err);
  for (const char* format : {"text", "markdown", "html"}) {
    const std::string shown = run({"show", saved, "--format", format}).out;
    const std::string line = split(shown.substr(shown.find("enabled by clvet and")), '\n').front();
    BOOST_TEST(contains(line, "RUSTICL_ENABLE="), line);
  }
  add_pocl();
  BOOST_TEST(contains(run({}).out, "Not tested: what rusticl offers"));
}

BOOST_AUTO_TEST_CASE(a_report_examines_the_driver_that_it_enabled,
                     *needs_file("/etc/OpenCL/vendors/rusticl.icd", "mesa-opencl-icd")) {
  add_faulty("rusticl", "");
  write_file(path("librusticl.so.script"),
             "driver " + system_library("rusticl") + "\nfail clBuildProgram\n");
  const Finished reported = run({"report", "events/user/query", "--no-bench", "--format", "json"});
  BOOST_TEST(contains(reported.out, "kernel-build-failed"), reported.out);
}

BOOST_AUTO_TEST_CASE(an_accelerator_is_easily_missed) {
  add_faulty("faulty", "device-type 8");
  const Examination examination = examine();
  const Finding finding = examination.expect("device-easily-missed", Severity::warning, "faulty:0");
  BOOST_TEST(contains(finding.fix, "--type accelerator"));
  BOOST_TEST(examination.status == 0);
}

BOOST_AUTO_TEST_CASE(a_cpu_behind_a_gpu_is_easily_missed_and_needs_no_fix) {
  add_stand_in("gpu");
  add_stand_in("plain");
  BOOST_TEST(examine().expect("device-easily-missed", Severity::note, "plain:0").fix == "");
}

BOOST_AUTO_TEST_CASE(a_gpu_behind_a_cpu_is_put_first_and_hides_nothing) {
  add_stand_in("gpu");
  add_stand_in("plain");
  environment["OCL_ICD_PLATFORM_SORT"] = "none";
  // Unsorted, they come in the folder's own order, which the test cannot choose.
  if (names_in(path("vendors")).front() == "gpu.icd") {
    add_icd("gpu", path("libplain.so"));
    add_icd("plain", path("libgpu.so"));
  }
  const Finding finding = examine().expect("device-easily-missed", Severity::warning, "libgpu.so");
  BOOST_TEST(finding.fix == "unset OCL_ICD_PLATFORM_SORT");
  expect_cured_by(finding);
}

BOOST_AUTO_TEST_CASE(a_selection_leaves_out_other_drivers_faults) {
  add_stand_in("plain");
  add_icd("gone", "libgone.so");
  examine({"--icd", "plain"}).expect_healthy();
  examine({"--device", "plain:0"}).expect_healthy();
}

BOOST_AUTO_TEST_CASE(the_overview_starts_with_errors_and_leaves_notes_to_the_doctor) {
  add_stand_in("empty");
  add_icd("gone", "libgone.so");
  const Finished overview = run({});
  BOOST_TEST(overview.status == 1);
  BOOST_TEST(overview.out.starts_with("error  gone.icd"), overview.out);
  BOOST_TEST(!contains(overview.out, "platform-empty"));
  const std::string text = run({"doctor"}).out;
  BOOST_TEST(contains(text, "[platform-empty]"));
  BOOST_TEST(contains(text.substr(text.rfind("\n\n")), "Problems: gone is broken"), text);
}

BOOST_AUTO_TEST_CASE(an_interrupt_among_the_trials_leaves_nothing_behind) {
  add_faulty("faulty", "hang clBuildProgram");
  add_stand_in("plain");
  const pid_t doctor = start({build_path("bin/clvet"), "doctor"});
  const auto trying = [this] {
    std::error_code ignored;
    const std::filesystem::directory_iterator scratch(path("tmp"), ignored);
    return scratch != end(scratch) && !std::filesystem::is_empty(scratch->path(), ignored);
  };
  while (!trying()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
  kill(doctor, SIGINT);
  BOOST_TEST(finish(doctor).status == 3);
  BOOST_TEST(std::filesystem::is_empty(path("tmp")));
}

BOOST_AUTO_TEST_CASE(narrowing_keeps_exactly_what_is_needed) {
  using Indices = std::vector<std::size_t>;
  for (const Indices& needed : {Indices{0}, {8}, {2, 7}, {0, 1, 8}}) {
    BOOST_TEST(narrow(9, [&](const Indices& some) {
                 return std::ranges::includes(some, needed);
               }) == needed);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace clvet::testing
