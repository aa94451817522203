#include <boost/test/unit_test.hpp>

#include <filesystem>
#include <set>

#include "tests/harness/report.hpp"

BOOST_AUTO_TEST_SUITE(figures_test)

using namespace clvet::testing;

namespace {

const nlohmann::json& figure(const Reported& run, const std::string& name) {
  for (const auto& measurement : run.json.at("measurements")) {
    if (measurement.at("name") == name) return measurement;
  }
  throw std::runtime_error("no figure for " + name + ": " + run.json.at("results").dump());
}

Reported on_faulty(const std::string& script, const std::vector<std::string>& arguments) {
  const Sandbox sandbox;
  sandbox.add_faulty("faulty", script);
  return report_of(sandbox, arguments);
}

/// CL_DEVICE_MAX_MEM_ALLOC_SIZE of 1 MiB, the least of the embedded profile, keeps a run short.
const std::string little_memory = "device-ulong 0x1010 1048576\n";

}  // namespace

BOOST_AUTO_TEST_CASE(each_benchmark_gives_one_figure_under_its_own_name_within_the_limits) {
  const Reported run = on_faulty(little_memory, {"bench"});
  BOOST_TEST(run.status == 0);
  BOOST_TEST(schema_errors(run.json.dump()) == "");
  std::multiset<std::string> passed;
  for (const auto& result : run.json.at("results")) {
    if (result.at("outcome") == "pass") passed.insert(result.at("case").get<std::string>());
    BOOST_TEST((result.at("outcome") == "pass" || result.at("case") == "bench/compute/fp16" ||
                result.at("case") == "bench/compute/dot/int8"),
               result);
  }
  std::multiset<std::string> measured;
  for (const auto& measurement : run.json.at("measurements")) {
    measured.insert("bench/" + measurement.at("name").get<std::string>());
    BOOST_TEST(measurement.at("value").get<double>() > 0, measurement);
    for (const auto& setting : measurement.value("settings", nlohmann::json::array())) {
      if (setting.at("name") == "bytes") BOOST_TEST(setting.at("value") <= 1048576, measurement);
    }
  }
  BOOST_TEST(measured == passed, boost::test_tools::per_element());
  BOOST_TEST(figure(run, "compute/fp32").at("settings").size() == 3);
  BOOST_TEST(figure(run, "memory/working-set/latency").at("curve").size() >= 3);
  BOOST_TEST(contains(figure(run, "transfer/map").at("notes").dump(), "zero-copy"));
}

BOOST_AUTO_TEST_CASE(a_gpu_is_tuned_as_one_and_held_against_its_ceilings) {
  const Reported run = on_faulty(little_memory + R"(device-type 4
      device-text 0x1030 cl_nv_device_attribute_query
      device-uint 0x1002 2
      device-uint 0x100c 1000
      device-uint 0x4000 9
      device-uint 0x4001 0)",
                                 {"bench", "compute/fp32", "memory/global/copy"});
  BOOST_TEST(figure(run, "compute/fp32").at("ceiling").at("value") == 2 * 128 * 2 * 1e9);
  BOOST_TEST(figure(run, "memory/global/copy").at("settings").at(2).at("value") >= 128);
}

BOOST_AUTO_TEST_CASE(a_lying_or_missing_timer_gives_way_to_the_host_clock) {
  for (const char* fault : {"bug timer-runs-slow", "bug timer-runs-fast", "bug timer-is-constant",
                            "fail clGetEventProfilingInfo status=-7"}) {
    const Reported run =
        on_faulty(little_memory + fault, {"bench", "memory/copy/buffer", "latency/launch"});
    for (const char* name : {"memory/copy/buffer", "latency/launch"}) {
      BOOST_TEST_CONTEXT(fault << " on " << name) {
        BOOST_TEST(figure(run, name).at("clock") == "host");
        BOOST_TEST(contains(figure(run, name).at("clock_fault"), "the device's clock"));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_driver_that_wakes_slowly_is_not_said_to_have_a_slow_clock) {
  const Reported run = on_faulty("bug wakes-slowly", {"bench", "latency/launch"});
  const std::string fault = figure(run, "latency/launch").value("clock_fault", "");
  BOOST_TEST(!contains(fault, "where the host's counts"), fault);
}

BOOST_AUTO_TEST_CASE(a_driver_that_holds_work_back_is_not_said_to_start_it_at_enqueue) {
  const Reported run =
      on_faulty(little_memory + "bug work-waits-for-a-flush", {"bench", "mandelbrot/kernel"});
  BOOST_TEST(contains(figure(run, "mandelbrot/kernel").at("notes").dump(), "starts work only"));
}

BOOST_AUTO_TEST_CASE(a_crashing_driver_does_not_stop_the_next) {
  const Sandbox sandbox;
  sandbox.add_faulty("faulty", "crash clEnqueueNDRangeKernel");
  sandbox.add_pocl();
  const Reported run = report_of(sandbox, {"bench", "latency/roundtrip"});
  BOOST_TEST(run.status == 1);
  BOOST_TEST_REQUIRE(run.json.at("measurements").size() == 1);
  BOOST_TEST(figure(run, "latency/roundtrip").at("device") == "pocl:0");
}

BOOST_AUTO_TEST_CASE(the_picture_is_saved_and_stays_out_of_the_report) {
  const Sandbox sandbox;
  sandbox.add_faulty("faulty", little_memory);
  const std::string path = sandbox.path("set.pgm");
  const Reported run = report_of(sandbox, {"bench", "mandelbrot/kernel", "--picture", path});
  BOOST_TEST(run.status == 0);
  BOOST_TEST(!figure(run, "mandelbrot/kernel").contains("picture"));

  const std::size_t side = figure(run, "mandelbrot/kernel").at("settings").at(0).at("value");
  const std::string header = "P5\n" + std::to_string(side) + " " + std::to_string(side) + "\n255\n";
  const std::string file = read_file(path);
  BOOST_TEST_REQUIRE(file.size() == header.size() + side * side);
  BOOST_TEST(file.starts_with(header));
  const std::string middle_row = file.substr(header.size() + side / 2 * side, side);
  BOOST_TEST(middle_row[side * 2 / 3] == 0, "the set itself is black");
  BOOST_TEST(middle_row.front() != 0);
}

BOOST_AUTO_TEST_CASE(a_picture_that_nothing_drew_is_missed) {
  const Sandbox sandbox;
  sandbox.add_pocl();
  const std::string path = sandbox.path("set.pgm");
  const Finished run = sandbox.run({"bench", "latency/back-to-back", "--picture", path});
  BOOST_TEST(run.status == 3);
  BOOST_TEST(contains(run.err, "mandelbrot/kernel"));
  BOOST_TEST(!std::filesystem::exists(path));
}

BOOST_AUTO_TEST_SUITE_END()
