#include "probes/system/layers.hpp"
#include "tests/harness/report.hpp"
#include "tests/probes/doctor/patient.hpp"

namespace clvet::testing {

using Paths = std::vector<std::string>;

BOOST_FIXTURE_TEST_SUITE(layers_test, Patient)

BOOST_AUTO_TEST_CASE(the_layers_that_the_loader_starts_are_in_every_view) {
  add_stand_in("plain");
  BOOST_TEST(!contains(run({"list"}).out, "layers"));
  const std::string layer = install("liblayer.so", "libtracing.so");
  environment["OPENCL_LAYERS"] = "libm.so.6:" + layer + ":libgone.so:" + layer;
  const Reported listed = report_of(*this, {"list", "--no-redact"});
  BOOST_TEST(listed.json.at("host").at("loader").at("layers").get<Paths>() == Paths{layer});
  BOOST_TEST(listed.icd("plain").at("output") == "the layer starts\n");
  BOOST_TEST(schema_errors(listed.json.dump()) == "");
  for (const char* format : {"text", "markdown", "html"}) {
    BOOST_TEST(contains(run({"list", "--format", format}).out, "libtracing.so"), format);
  }
}

BOOST_AUTO_TEST_CASE(the_layer_folder_comes_first_for_a_loader_that_reads_it) {
  const Paths layers{install("liblayer.so", "a.so"), install("liblayer.so", "b.so"),
                     install("liblayer.so", "c.so")};
  write_file(path("layers/2.lay"), layers[1] + "\n");
  write_file(path("layers/1.lay"), layers[0]);
  write_file(path("layers/0.lay.off"), layers[2]);
  const Environment variables{{{"OPENCL_LAYERS", layers[2]}}};
  LoaderRules rules{.variables = {"OPENCL_LAYERS"}, .layers_folder = path("layers")};
  BOOST_TEST(active_layers(rules, variables) == Paths{layers[2]});
  rules.variables.insert("OPENCL_LAYER_PATH");
  BOOST_TEST(active_layers(rules, variables) == layers);
  BOOST_TEST(active_layers(rules, {{{"OPENCL_LAYER_PATH", path("none")}}}).empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace clvet::testing
