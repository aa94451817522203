#include <boost/test/unit_test.hpp>

#include "tests/harness/cases.hpp"

using namespace clvet::testing;

namespace {

struct Planted {
  std::string name;
  /// Faults for tests/faulty_icd, which must touch no other case of the same test.
  std::string script;
  std::string evidence;
};

/// Sends the calls that start with `call`, such as `exp(OPERAND(float8`, to a macro.
std::string in_overload(const std::string& call, const std::string& parameters_and_body) {
  const std::size_t bracket = call.find('(');
  const std::string macro = "wrong_" + call.substr(0, bracket);
  return "replace \"= " + call + "\" \"= " + macro + call.substr(bracket) + "\"\n" +
         "prepend \"#define " + macro + parameters_and_body + "\"";
}

/// Changes every overload: `exp(x) exp2(x)`.
std::string define(const std::string& macro) {
  const std::size_t bracket = macro.find('(');
  return in_overload(macro.substr(0, bracket + 1), macro.substr(bracket));
}

/// Plants all the bugs at once, as cases that run together share their compiling.
void expect_each_caught(const std::vector<Planted>& bugs) {
  std::string script;
  std::vector<std::string> arguments{"check", "--timeout", "600"};
  for (const Planted& bug : bugs) {
    script += bug.script + "\n";
    arguments.push_back(bug.name);
  }
  const Sandbox faulty;
  faulty.add_faulty("faulty", script);
  const Sandbox sound;
  sound.add_pocl();
  const CaseResults with_bugs = results_of(faulty, arguments);
  const CaseResults without = results_of(sound, arguments);
  for (const Planted& bug : bugs) {
    const CaseResult& result = with_bugs.at(bug.name);
    BOOST_TEST((result.outcome == "fail" && contains(result.message, bug.evidence)),
               bug.name << ": " << result.outcome << ": " << result.message);
    BOOST_TEST(without.at(bug.name).outcome == "pass", without.at(bug.name).message);
  }
}

CaseResult result_with(const std::string& script, const std::string& name) {
  const Sandbox sandbox;
  sandbox.add_faulty("faulty", script);
  return results_of(sandbox, {"check", name}).at(name);
}

const std::string flushing_fabs = define("fabs(x) (fabs(x) < FLT_MIN ? 0 : fabs(x))");

}  // namespace

BOOST_AUTO_TEST_SUITE(accuracy_test)

BOOST_AUTO_TEST_CASE(pocl_passes_a_sample_and_skips_what_it_lacks) {
  expect_pocl_passes("math/atan2");
}

BOOST_AUTO_TEST_CASE(one_wrong_width_or_lane_is_caught) {
  expect_each_caught({
      {"math/exp2/float",
       in_overload("exp2(OPERAND(float3", "(x) (exp2(x) * (1 + 4 * FLT_EPSILON))"),
       "wrong, in (float3);"},
      {"math/fabs/float",
       in_overload("fabs(OPERAND(float16",
                   "(x) select(fabs(x), x, x == 0 & (int16)((int8)0, 0, 0, 0, -1, (int4)0))"),
       "fabs(float16).sb of -0x0p+0"},
      {"math/fmax/float",
       in_overload("fmax(OPERAND(float8, column0), OPERAND(float,", "(x, y) (x < y ? y : x)"),
       "in (float8, float);"},
  });
}

BOOST_AUTO_TEST_CASE(wrong_edges_and_roundings_are_caught) {
  expect_each_caught({
      {"math/round/float", define("round(x) rint(x)"), "correctly rounded"},
      {"math/remainder/float", define("remainder(x, y) (remainder(x, y) + 0)"), "not -0x0p+0"},
      {"math/fma/float", in_overload("fma(OPERAND(float,", "(a, b, c) (float)((double)a * b + c)"),
       "off by 0.50 ulp"},
      {"math/hypot/float", define("hypot(x, y) sqrt(x * x + y * y)"), "gives inf"},
      {"math/fabs/float", flushing_fabs, "gives 0x0p+0"},
      {"math/sqrt/double", define("sqrt(x) (1 / rsqrt(x))"), "correctly rounded"},
  });
}

BOOST_AUTO_TEST_CASE(a_poor_reduction_of_huge_angles_is_caught) {
  expect_caught(define("tan(x) tan(fabs(x) > 1e30 ? x - rint(x / M_PI) * M_PI : x)"),
                "math/tan/double", "(limit 5)");
}

BOOST_AUTO_TEST_CASE(each_family_catches_its_bug) {
  expect_each_caught({
      {"math/subtract/float", R"(replace "column0) - OPERAND" "column0) + 0 - OPERAND")",
       "not -0x0p+0"},
      {"math/modf/float",
       R"(replace "statement;" "if (#space[0] != 'l' || sizeof own != 32) statement;")",
       "in (float8, local float8*);"},
      {"math/half_exp2/float", define("half_exp2(x) (exp2(x) * 1.001f)"), "(limit 8192)"},
      {"math/native_sqrt/float", define("native_sqrt(x) missing(x)"), "clBuildProgram"},
      {"math/step/float", define("step(edge, x) (1 - step(x, edge))"), "gives 0x0p+0, not 0x1p+0"},
      {"math/length/float", define("length(p) sqrt(dot(p, p))"), "off by"},
      {"math/isless/double", define("isless(x, y) -isless(x, y)"), "gives -1, not 1"},
      {"math/select/float", define("select(a, b, c) select(a, b, c != 0)"), "select(float2"},
  });
}

BOOST_AUTO_TEST_CASE(a_build_failure_is_traced_to_its_builtin) {
  const Sandbox sandbox;
  sandbox.add_faulty("faulty", define("isinf(x) missing(x)"));
  const CaseResults results =
      results_of(sandbox, {"check", "math/isinf/float", "math/isnan/float"});
  BOOST_TEST(results.at("math/isinf/float").outcome == "fail");
  BOOST_TEST(results.at("math/isnan/float").outcome == "pass");
}

BOOST_AUTO_TEST_CASE(a_device_without_subnormals_may_flush_them) {
  const std::string inf_nan_and_nearest = "device-ulong 0x101B 6\n";
  BOOST_TEST(result_with(inf_nan_and_nearest + flushing_fabs, "math/fabs/float").outcome == "pass");
}

BOOST_AUTO_TEST_CASE(the_embedded_profile_has_its_own_bounds) {
  const CaseResult result = result_with("device-text 0x102E EMBEDDED_PROFILE", "math/rsqrt/float");
  BOOST_TEST(contains(result.message, "(limit 4)"), result.message);
}

BOOST_AUTO_TEST_SUITE_END()
