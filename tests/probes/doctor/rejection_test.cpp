#include "tests/probes/doctor/patient.hpp"

namespace clvet::testing {

BOOST_FIXTURE_TEST_SUITE(rejection_test, Patient)

BOOST_AUTO_TEST_CASE(ocl_icds_demand_for_clGetPlatformInfo_is_named_and_waived) {
  add_stand_in("shy");
  expect_cured_by(examine().expect_only_error("platform-rejected", "exports clGetPlatformInfo"));
}

BOOST_AUTO_TEST_CASE(ocl_icds_demand_for_the_extension_is_named_and_waived) {
  add_stand_in("bare");
  expect_cured_by(examine().expect_only_error("library-not-an-icd", "not offer cl_khr_icd"));
}

BOOST_AUTO_TEST_CASE(a_reason_that_cannot_be_waived_has_no_fix) {
  add_stand_in("nameless");
  const Finding finding =
      examine().expect_only_error("platform-rejected", "CL_PLATFORM_ICD_SUFFIX_KHR");
  BOOST_TEST(finding.fix == "");
}

BOOST_AUTO_TEST_CASE(a_loader_without_cl_khr_icd_2_is_named_as_too_old) {
  add_stand_in("tagged");
  shadow_loader({{"clIcdSetPlatformDispatchDataKHR", "none"}});
  examine().expect_only_error("platform-rejected", "this loader is too old");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace clvet::testing
