#include "probes/runner/resources.hpp"

#include <boost/test/unit_test.hpp>

BOOST_AUTO_TEST_SUITE(resources_test)

using namespace clvet;

namespace {

constexpr std::uint64_t gibibyte = std::uint64_t{1} << 30U;

std::vector<Icd> devices_with(const std::vector<std::uint64_t>& memories) {
  std::vector<Icd> icds(1);
  Platform& platform = icds[0].platforms.emplace_back();
  for (const std::uint64_t memory : memories) {
    platform.devices.emplace_back().properties.entries.push_back(
        {"CL_DEVICE_GLOBAL_MEM_SIZE", memory});
  }
  return icds;
}

}  // namespace

BOOST_AUTO_TEST_CASE(more_than_eight_jobs_need_processors_and_memory_everywhere) {
  const std::uint64_t plenty = 128 * gibibyte;
  BOOST_TEST(suitable_jobs(devices_with({plenty}), 64, plenty) == 12);
  BOOST_TEST(suitable_jobs(devices_with({plenty}), 2, plenty) == 2);
  BOOST_TEST(suitable_jobs(devices_with({plenty}), 64, 20 * gibibyte) == 10);
  BOOST_TEST(suitable_jobs(devices_with({plenty, 4 * gibibyte}), 64, plenty) == 8);
  auto processor = devices_with({plenty});
  processor[0].platforms[0].devices[0].types = {"cpu"};
  BOOST_TEST(suitable_jobs(processor, 16, plenty) == 16);
  BOOST_TEST(suitable_jobs(processor, 64, plenty) == 32);
}

BOOST_AUTO_TEST_CASE(a_small_host_or_device_gets_few_jobs_however_many_processors_there_are) {
  const std::uint64_t plenty = 128 * gibibyte;
  BOOST_TEST(suitable_jobs(devices_with({plenty}), 64, gibibyte) == 1);
  BOOST_TEST(suitable_jobs(devices_with({plenty}), 64, gibibyte / 4) == 1);
  BOOST_TEST(suitable_jobs(devices_with({plenty}), 64, 3 * gibibyte) == 4);
  BOOST_TEST(suitable_jobs(devices_with({gibibyte / 2}), 64, plenty) == 2);
}

BOOST_AUTO_TEST_CASE(probes_are_replaced_before_their_leaks_fill_the_memory) {
  BOOST_TEST(4 * most_growth(4, gibibyte) < gibibyte / 2);
}

BOOST_AUTO_TEST_SUITE_END()
