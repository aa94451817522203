#include "probes/doctor/working_driver.hpp"
#include "tests/probes/doctor/patient.hpp"

namespace clvet::testing {

BOOST_FIXTURE_TEST_SUITE(working_driver_test, Patient)

BOOST_AUTO_TEST_CASE(a_warning_at_loading_is_a_finding_and_is_shown_once) {
  add_stand_in("grumbling");
  BOOST_TEST(examine().expect("driver-warned", Severity::warning, "grumbling").evidence ==
             "Warning: the firmware is old");
  for (const char* command : {"list", "doctor"}) {
    const std::string text = run({command}).out;
    BOOST_TEST(contains(text, "[driver-warned]"), text);
    BOOST_TEST(text.find("firmware is old") == text.rfind("firmware is old"), text);
    BOOST_TEST(contains(text, "printed: stand-in, release 1"), text);
  }
  BOOST_TEST(contains(run({"list", "--format", "markdown"}).out, "stand-in, release 1"));
}

BOOST_AUTO_TEST_CASE(a_silent_driver_adds_no_line) {
  add_stand_in("plain");
  BOOST_TEST(!contains(run({"list"}).out, "printed"));
}

BOOST_AUTO_TEST_CASE(only_words_of_trouble_read_as_a_warning) {
  const auto warns = [](const char* output) { return !judge_loading({.output = output}).empty(); };
  for (const char* line : {"=== Rusticl warning: libclc", "MESA-LOADER: failed to open it",
                           "[ERROR] no cache", "this GPU is not supported", "Could not open kfd"}) {
    BOOST_TEST(warns(line), line);
  }
  for (const char* line : {"", "arm_release_ver: g13p0, rk_so_ver: 3", "started with 0 errors",
                           "no warnings", "using the device Terrorbyte"}) {
    BOOST_TEST(!warns(line), line);
  }
}

BOOST_AUTO_TEST_CASE(a_full_profile_device_without_a_compiler_is_an_error) {
  add_faulty("faulty", "device-uint 0x1028 0");
  examine().expect_only_error("device-without-compiler", "faulty:0");
  for (const std::vector<std::string>& arguments :
       {std::vector<std::string>{}, {"check", "events/user/query"}}) {
    const Finished finished = run(arguments);
    BOOST_TEST(finished.status == 1);
    BOOST_TEST(!contains(finished.out, "OpenCL works"), finished.out);
  }
}

BOOST_AUTO_TEST_CASE(an_embedded_or_a_custom_device_may_lack_a_compiler) {
  add_faulty("faulty", "device-uint 0x1028 0\ndevice-text 0x102e EMBEDDED_PROFILE");
  examine().expect("device-without-compiler", Severity::warning, "faulty:0");
  add_faulty("faulty", "device-uint 0x1028 0\ndevice-type 16");
  examine().expect("device-without-compiler", Severity::note, "faulty:0");
}

BOOST_AUTO_TEST_CASE(a_device_that_is_not_available_is_an_error) {
  add_faulty("faulty", "device-uint 0x1027 0");
  examine().expect_only_error("device-unavailable", "faulty:0");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace clvet::testing
