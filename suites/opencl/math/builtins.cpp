#include "suites/opencl/math/builtins.hpp"

#include <array>

#include "suites/opencl/harness/language.hpp"
#include "suites/reference/math/estimates.hpp"
#include "suites/reference/math/formulas.hpp"
#include "suites/reference/math/graphics_formulas.hpp"
#include "suites/reference/math/relations.hpp"

namespace clvet::opencl::math {
namespace {

namespace formula = reference::math::formula;
namespace estimate = reference::math::estimate;
using formula::largest_half_angle;
using formula::loose_at_zero;
using formula::native;
using formula::of;
using formula::of_half_angle;
using formula::plain;
using Rows = std::vector<Builtin>;
using Shape = Signature::Shape;

constexpr Operand x{Role::gentype};
constexpr Operand scalar{Role::gentype, true};
constexpr Operand n{Role::integer};
constexpr Operand scalar_n{Role::integer, true};
constexpr std::array<std::size_t, 4> geometric_widths{1, 2, 3, 4};
constexpr std::array<std::size_t, 2> cross_widths{3, 4};

/// Rows refer to these as `is.unary`.
struct Signatures {
  Signature unary{{{x}}};
  Signature binary{{{x, x}}};
  Signature ternary{{{x, x, x}}};
  Signature arithmetic{{{x, x}, {x, scalar}, {scalar, x}}};
  Signature second_scalar{{{x, x}, {x, scalar}}};
  Signature with_int{{{x, n}}};
  Signature scaling{{{x, n}, {x, scalar_n}}};
  Signature to_int{{{x}}, Role::integer};
  Signature storing{{{x}}, Role::gentype, Role::gentype};
  Signature storing_int{{{x}}, Role::gentype, Role::integer};
  Signature binary_storing_int{{{x, x}}, Role::gentype, Role::integer};
  Signature clamp{{{x, x, x}, {x, scalar, scalar}}};
  Signature mix{{{x, x, x}, {x, x, scalar}}};
  Signature step{{{x, x}, {scalar, x}}};
  Signature smoothstep{{{x, x, x}, {scalar, scalar, x}}};
  Signature test{{{x}}, Role::truth};
  Signature comparison{{{x, x}}, Role::truth};
  Signature norm{{{x}}, Role::gentype, {}, Shape::vector_to_scalar, geometric_widths};
  Signature metric{{{x, x}}, Role::gentype, {}, Shape::vector_to_scalar, geometric_widths};
  Signature direction{{{x}}, Role::gentype, {}, Shape::vector_to_vector, geometric_widths};
  Signature cross{{{x, x}}, Role::gentype, {}, Shape::vector_to_vector, cross_widths};
};

constexpr Bound rounded{Bound::Kind::rounded, 0.5};
/// The spec's "undefined" and "implementation-defined": only prescribed edge cases can fail.
constexpr Bound any = HUGE_VAL;
constexpr Bound half_precision = 8192;

constexpr Bound ulps(double fixed, double per_lane) { return {Bound::Kind::ulps, fixed, per_lane}; }
constexpr Bound absolute(double limit) { return {Bound::Kind::absolute, limit}; }
constexpr Bound products(double epsilon, double fixed, double per_lane) {
  return {Bound::Kind::products, fixed * epsilon, per_lane * epsilon};
}
constexpr double half_epsilon = 0x1p-10;
/// The table for doubles gives its absolute bounds in FLT_EPSILON too.
constexpr double float_epsilon = 0x1p-23;

// Bounds are for half, float and double, then for half and float in the embedded profile.
// clang-format off

Rows operators(const Signatures& is) {
  return {
    {"add",      is.arithmetic, plain<mpfr_add>, rounded, {}, "{0} + {1}"},
    {"subtract", is.arithmetic, plain<mpfr_sub>, rounded, {}, "{0} - {1}"},
    {"multiply", is.arithmetic, plain<mpfr_mul>, rounded, {}, "{0} * {1}"},
    {"divide",   is.arithmetic, of<mpfr_div>,    {1, 2.5, rounded, 1, 3}, {}, "{0} / {1}"},
    {"recip",    is.unary,      formula::recip,  {1, 2.5, rounded, 1, 3}, {estimate::recip}, "1 / {0}"},
    {"negate",   is.unary,      plain<mpfr_neg>, rounded, {estimate::negate}, "-{0}"},
  };
}

Rows math_functions(const Signatures& is) {
  return {
    {"acos",      is.unary,         of<mpfr_acos>,              {2, 4, 4, 3, 4},     {std::acos}},
    {"acosh",     is.unary,         of<mpfr_acosh>,             {2, 4, 4, 3, 4},     {std::acosh}},
    {"acospi",    is.unary,         loose_at_zero<mpfr_acospi>, {2, 5, 5, 3, 5},     {estimate::acospi}},
    {"asin",      is.unary,         of<mpfr_asin>,              {2, 4, 4, 3, 4},     {std::asin}},
    {"asinh",     is.unary,         of<mpfr_asinh>,             {2, 4, 4, 3, 4},     {std::asinh}},
    {"asinpi",    is.unary,         of<mpfr_asinpi>,            {2, 5, 5, 3, 5},     {estimate::asinpi}},
    {"atan",      is.unary,         of<mpfr_atan>,              {2, 5, 5, 3, 5},     {std::atan}},
    {"atan2",     is.binary,        of<mpfr_atan2>,             {2, 6, 6, 3, 6}},
    {"atan2pi",   is.binary,        of<mpfr_atan2pi>,           {2, 6, 6, 3, 6}},
    {"atanh",     is.unary,         of<mpfr_atanh>,             {2, 5, 5, 3, 5},     {std::atanh}},
    {"atanpi",    is.unary,         of<mpfr_atanpi>,            {2, 5, 5, 3, 5},     {estimate::atanpi}},
    {"cbrt",      is.unary,         of<mpfr_cbrt>,              {2, 2, 2, 2, 4},     {std::cbrt}},
    {"ceil",      is.unary,         of<mpfr_rint_ceil>,         rounded,             {std::ceil}},
    {"copysign",  is.binary,        formula::copysign,          rounded},
    {"cos",       is.unary,         of<mpfr_cos>,               {2, 4, 4, 2, 4},     {std::cos}},
    {"cosh",      is.unary,         of<mpfr_cosh>,              {2, 4, 4, 3, 4},     {std::cosh}},
    {"cospi",     is.unary,         of<mpfr_cospi>,             {2, 4, 4, 2, 4},     {estimate::cospi}},
    {"erf",       is.unary,         of<mpfr_erf>,               {4, 16, 16, 4, 16},  {std::erf}},
    {"erfc",      is.unary,         loose_at_zero<mpfr_erfc>,   {4, 16, 16, 4, 16},  {std::erfc}},
    {"exp",       is.unary,         of<mpfr_exp>,               {2, 3, 3, 3, 4},     {std::exp}},
    {"exp10",     is.unary,         loose_at_zero<mpfr_exp10>,  {2, 3, 3, 3, 4},     {estimate::exp10}},
    {"exp2",      is.unary,         of<mpfr_exp2>,              {2, 3, 3, 3, 4},     {std::exp2}},
    {"expm1",     is.unary,         of<mpfr_expm1>,             {2, 3, 3, 3, 4},     {std::expm1}},
    {"fabs",      is.unary,         of<mpfr_abs>,               rounded,             {std::fabs}},
    {"fdim",      is.binary,        of<mpfr_dim>,               rounded},
    {"floor",     is.unary,         of<mpfr_rint_floor>,        rounded,             {std::floor}},
    {"fma",       is.ternary,       plain<mpfr_fma>,            rounded},
    {"fmax",      is.second_scalar, formula::fmax,              rounded},
    {"fmin",      is.second_scalar, formula::fmin,              rounded},
    {"fmod",      is.binary,        of<mpfr_fmod>,              rounded},
    {"hypot",     is.binary,        of<mpfr_hypot>,             {2, 4, 4, 3, 4}},
    {"ilogb",     is.to_int,        formula::ilogb,             rounded,             {estimate::ilogb}},
    {"ldexp",     is.scaling,       formula::ldexp,             rounded},
    {"lgamma",    is.unary,         formula::lgamma,            any},
    {"log",       is.unary,         of<mpfr_log>,               {2, 3, 3, 3, 4},     {std::log}},
    {"log10",     is.unary,         of<mpfr_log10>,             {2, 3, 3, 3, 4},     {std::log10}},
    {"log1p",     is.unary,         of<mpfr_log1p>,             {2, 2, 2, 3, 4},     {std::log1p}},
    {"log2",      is.unary,         of<mpfr_log2>,              {2, 3, 3, 3, 4},     {std::log2}},
    {"logb",      is.unary,         formula::logb,              rounded,             {std::logb}},
    {"mad",       is.ternary,       formula::mad,               {any, rounded, any, any, any}},
    {"maxmag",    is.binary,        formula::maxmag,            rounded},
    {"minmag",    is.binary,        formula::minmag,            rounded},
    {"nextafter", is.binary,        formula::nextafter,         rounded},
    {"pow",       is.binary,        formula::pow,               {4, 16, 16, 5, 16}},
    {"pown",      is.with_int,      formula::pown,              {4, 16, 16, 5, 16}},
    {"powr",      is.binary,        formula::powr,              {4, 16, 16, 5, 16}},
    {"remainder", is.binary,        of<mpfr_remainder>,         rounded},
    {"rint",      is.unary,         of<mpfr_rint_roundeven>,    rounded,             {std::rint}},
    {"rootn",     is.with_int,      formula::rootn,             {4, 16, 16, 5, 16}},
    {"round",     is.unary,         of<mpfr_rint_round>,        rounded,             {std::round}},
    {"rsqrt",     is.unary,         formula::rsqrt,             {1, 2, 2, 1, 4},     {estimate::rsqrt}},
    {"sin",       is.unary,         of<mpfr_sin>,               {2, 4, 4, 2, 4},     {std::sin}},
    {"sinh",      is.unary,         of<mpfr_sinh>,              {2, 4, 4, 3, 4},     {std::sinh}},
    {"sinpi",     is.unary,         of<mpfr_sinpi>,             {2, 4, 4, 2, 4},     {estimate::sinpi}},
    {"sqrt",      is.unary,         of<mpfr_sqrt>,              {1.5, 3, rounded, 1.5, 4}, {std::sqrt}},
    {"tan",       is.unary,         of<mpfr_tan>,               {2.5, 5, 5, 3, 5},   {std::tan}},
    {"tanh",      is.unary,         of<mpfr_tanh>,              {2, 5, 5, 3, 5},     {std::tanh}},
    {"tanpi",     is.unary,         of<mpfr_tanpi>,             {2, 6, 6, 3, 6},     {estimate::tanpi}},
    {"tgamma",    is.unary,         of<mpfr_gamma>,             {4, 16, 16, 4, 16},  {std::tgamma}},
    {"trunc",     is.unary,         of<mpfr_rint_trunc>,        rounded,             {std::trunc}},
  };
}

Rows storing_functions(const Signatures& is) {
  return {
    {"fract",    is.storing,            formula::fract,    rounded,
     {estimate::fract, std::floor, "fract({0}, {1}) > 0x1.fffffep-1 ? 0x1.fffffep-1 : fract({0}, {1})"}},
    {"frexp",    is.storing_int,        formula::frexp,    rounded, {estimate::fraction, estimate::exponent}},
    {"lgamma_r", is.storing_int,        formula::lgamma_r, any},
    {"modf",     is.storing,            formula::modf,     rounded, {estimate::modf, std::trunc}},
    {"remquo",   is.binary_storing_int, formula::remquo,   rounded},
    {"sincos",   is.storing,            formula::sincos,   {2, 4, 4, 2, 4}, {std::sin, std::cos}},
  };
}

Rows correctly_rounded_functions(const Signatures& is) {
  return {
    {"divide", is.arithmetic, of<mpfr_div>,  rounded, {}, "{0} / {1}"},
    {"sqrt",   is.unary,      of<mpfr_sqrt>, rounded, {std::sqrt}},
  };
}

Rows half_functions(const Signatures& is) {
  return {
    {"half_cos",    is.unary,  of_half_angle<mpfr_cos>,   half_precision, {std::cos, {}, "cos({0})", largest_half_angle}},
    {"half_divide", is.binary, of<mpfr_div>,              half_precision},
    {"half_exp",    is.unary,  of<mpfr_exp>,              half_precision, {std::exp, {}, "exp({0})"}},
    {"half_exp10",  is.unary,  loose_at_zero<mpfr_exp10>, half_precision, {estimate::exp10, {}, "exp10({0})"}},
    {"half_exp2",   is.unary,  of<mpfr_exp2>,             half_precision, {std::exp2, {}, "exp2({0})"}},
    {"half_log",    is.unary,  of<mpfr_log>,              half_precision, {std::log, {}, "log({0})"}},
    {"half_log10",  is.unary,  of<mpfr_log10>,            half_precision, {std::log10, {}, "log10({0})"}},
    {"half_log2",   is.unary,  of<mpfr_log2>,             half_precision, {std::log2, {}, "log2({0})"}},
    {"half_powr",   is.binary, formula::powr,             half_precision},
    {"half_recip",  is.unary,  formula::recip,            half_precision, {estimate::recip, {}, "1 / {0}"}},
    {"half_rsqrt",  is.unary,  formula::rsqrt,            half_precision, {estimate::rsqrt, {}, "rsqrt({0})"}},
    {"half_sin",    is.unary,  of_half_angle<mpfr_sin>,   half_precision, {std::sin, {}, "sin({0})", largest_half_angle}},
    {"half_sqrt",   is.unary,  of<mpfr_sqrt>,             half_precision, {std::sqrt, {}, "sqrt({0})"}},
    {"half_tan",    is.unary,  of_half_angle<mpfr_tan>,   half_precision, {std::tan, {}, "tan({0})", largest_half_angle}},
  };
}

Rows native_functions(const Signatures& is) {
  return {
    {"native_cos",    is.unary,  native<of<mpfr_cos>>,   any},
    {"native_divide", is.binary, native<of<mpfr_div>>,   any},
    {"native_exp",    is.unary,  native<of<mpfr_exp>>,   any},
    {"native_exp10",  is.unary,  native<of<mpfr_exp10>>, any},
    {"native_exp2",   is.unary,  native<of<mpfr_exp2>>,  any},
    {"native_log",    is.unary,  native<of<mpfr_log>>,   any},
    {"native_log10",  is.unary,  native<of<mpfr_log10>>, any},
    {"native_log2",   is.unary,  native<of<mpfr_log2>>,  any},
    {"native_powr",   is.binary, native<formula::powr>,  any},
    {"native_recip",  is.unary,  native<formula::recip>, any},
    {"native_rsqrt",  is.unary,  native<formula::rsqrt>, any},
    {"native_sin",    is.unary,  native<of<mpfr_sin>>,   any},
    {"native_sqrt",   is.unary,  native<of<mpfr_sqrt>>,  any},
    {"native_tan",    is.unary,  native<of<mpfr_tan>>,   any},
  };
}

Rows common_functions(const Signatures& is) {
  return {
    {"clamp",      is.clamp,         formula::clamp,      rounded},
    {"degrees",    is.unary,         formula::degrees,    {2, 2, 2, 2, 2}, {estimate::degrees}},
    {"max",        is.second_scalar, formula::max,        rounded},
    {"min",        is.second_scalar, formula::min,        rounded},
    {"mix",        is.mix,           formula::mix,        {any, absolute(1e-3), any, any, any}},
    {"radians",    is.unary,         formula::radians,    {2, 2, 2, 2, 2}, {estimate::radians}},
    {"sign",       is.unary,         formula::sign,       rounded, {estimate::sign}},
    {"smoothstep", is.smoothstep,    formula::smoothstep, {any, absolute(1e-5), any, any, any}},
    {"step",       is.step,          formula::step,       rounded},
  };
}

Rows geometric_functions(const Signatures& is) {
  return {
    {"cross",     is.cross,     formula::cross,
     {products(half_epsilon, 3, 0), products(float_epsilon, 3, 0), products(float_epsilon, 3, 0), any, any}},
    {"dot",       is.metric,    formula::dot,
     {products(half_epsilon, -1, 2), products(float_epsilon, -1, 2), products(float_epsilon, -1, 2), any, any}},
    {"distance",  is.metric,    formula::distance,  {ulps(0, 2), ulps(2.5, 2), ulps(5.5, 2), any, any}},
    {"length",    is.norm,      formula::length,    {ulps(0.25, 0.5), ulps(2.75, 0.5), ulps(5.5, 1), any, any}},
    {"normalize", is.direction, formula::normalize, {ulps(1, 1), ulps(2, 1), ulps(4.5, 1), any, any}},
  };
}

Rows fast_geometric_functions(const Signatures& is) {
  return {
    {"fast_distance",  is.metric,    formula::fast_distance,  {any, ulps(8191.5, 2), any, any, any}},
    {"fast_length",    is.norm,      formula::fast_length,    {any, ulps(8191.5, 1), any, any, any}},
    {"fast_normalize", is.direction, formula::fast_normalize, {any, ulps(8192, 1), any, any, any}},
  };
}

Rows relational_functions(const Signatures& is) {
  return {
    {"isequal",        is.comparison, formula::isequal,        rounded},
    {"isnotequal",     is.comparison, formula::isnotequal,     rounded},
    {"isgreater",      is.comparison, formula::isgreater,      rounded},
    {"isgreaterequal", is.comparison, formula::isgreaterequal, rounded},
    {"isless",         is.comparison, formula::isless,         rounded},
    {"islessequal",    is.comparison, formula::islessequal,    rounded},
    {"islessgreater",  is.comparison, formula::islessgreater,  rounded},
    {"isordered",      is.comparison, formula::isordered,      rounded},
    {"isunordered",    is.comparison, formula::isunordered,    rounded},
    {"isfinite",       is.test,       formula::isfinite,       rounded, {estimate::isfinite}},
    {"isinf",          is.test,       formula::isinf,          rounded, {estimate::isinf}},
    {"isnan",          is.test,       formula::isnan,          rounded, {estimate::isnan}},
    {"isnormal",       is.test,       formula::isnormal,       rounded,
     {estimate::isnormal, {}, "isfinite({0}) && fabs({0}) >= 0x1p-126"}},
    {"signbit",        is.test,       formula::signbit,        rounded, {estimate::signbit}},
  };
}

// clang-format on

Dialect with_generic_pointers(const Device& device) {
  require_language_feature(device, "__opencl_c_generic_address_space");
  return {modern_language_option(device), true};
}

Dialect with_correct_rounding(const Device& device) {
  const auto abilities = device.query<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG);
  require((abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
          "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT");
  return {"-cl-fp32-correctly-rounded-divide-sqrt"};
}

}  // namespace

const std::vector<Family>& families() {
  constexpr std::string_view math =
      R"(OpenCL C, "Math Functions", "Relative Error as ULPs" and "Edge Case Behavior")";
  constexpr std::string_view geometric =
      R"(OpenCL C, "Geometric Functions", "Relative Error as ULPs" and "Edge Case Behavior")";
  static const Signatures is;
  static const std::vector<Family> all{
      {R"(OpenCL C, "Arithmetic Operators" and "Relative Error as ULPs")", operators(is)},
      {math, math_functions(is)},
      {math, storing_functions(is)},
      {.spec = math,
       .builtins = storing_functions(is),
       .variant = "generic",
       .dialect = with_generic_pointers},
      {.spec = R"(OpenCL API, "Math Intrinsics Options")",
       .builtins = correctly_rounded_functions(is),
       .types = {"float"},
       .variant = "correctly-rounded",
       .dialect = with_correct_rounding},
      {.spec = math, .builtins = half_functions(is), .types = {"float"}, .always_flushes = true},
      {math, native_functions(is), {"float"}},
      {R"(OpenCL C, "Common Functions" and "Relative Error as ULPs")", common_functions(is)},
      {geometric, geometric_functions(is)},
      {geometric, fast_geometric_functions(is), {"float"}},
      {R"(OpenCL C, "Relational Functions")", relational_functions(is)},
  };
  return all;
}

}  // namespace clvet::opencl::math
