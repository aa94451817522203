// vload_half and vstore_half, packed and aligned, in each address space.
#include "suites/opencl/conversions/conversion.hpp"
#include "suites/opencl/conversions/staged.cl.hpp"
#include "suites/opencl/harness/language.hpp"
#include "suites/opencl/harness/overloads/batch.hpp"

namespace clvet::opencl::conversions {
namespace {

using namespace overloads;

constexpr std::string_view spec = R"(OpenCL C, "Vector Data Load and Store Functions")";
/// The rows of such a group fit the 1 KiB of local or constant memory that every device has.
constexpr std::size_t largest_group = 4;

Frame frame_for(std::string_view space, Access access) {
  Frame frame{.largest_group = largest_group, .is_modern = space == "generic"};
  (access == Access::load ? frame.input_space : frame.output_space) = frame.is_modern ? "" : space;
  if (space == "local" || space == "private") {
    frame.prelude =
        fmt::format("#define IS_LOCAL {:d}\n#define IS_LOAD {:d}\n#define LARGEST_GROUP {}\n",
                    space == "local", access == Access::load, largest_group);
    frame.kernel = embedded::staged_cl;
  }
  return frame;
}

Subject subject(const std::string& name, const Conversion& conversion,
                const std::string& expression, bool is_packed, std::string_view space) {
  Subject made{{fmt::format("conversions/{}/{}", name, space), spec}};
  if (conversion.access == Access::store) made.types = {conversion.source};
  if (space == "generic") {
    made.declared.needs = [](Device& device) {
      require_language_feature(device, "__opencl_c_generic_address_space");
    };
  }
  made.forms = [=](const Device& device) {
    Form form = form_of(conversion, expression, device);
    form.is_packed = is_packed;
    if (!is_packed) form.widths = vectors_only;
    // A sweep keeps its results in private memory.
    if (space != "private") form.model.clear();
    return std::vector{form};
  };
  return made;
}

Batch loads(std::string_view space) {
  const Conversion conversion{&scalar_type("half"), &scalar_type("float"), std::nullopt, false,
                              Access::load};
  return overload_batch(
      {subject("vload_half", conversion, "vload_half#(offset, p)", true, space),
       subject("vloada_half", conversion, "vloada_half#(offset, p)", false, space)},
      frame_for(space, Access::load));
}

Batch stores(const ScalarType& source, std::string_view space) {
  std::vector<Subject> subjects;
  for (const std::string_view function : {"vstore_half", "vstorea_half"}) {
    for (const RoundingSuffix& suffix : rounding_suffixes) {
      subjects.push_back(
          subject(fmt::format("{}{}/{}", function, suffix.text, source.name),
                  {&source, &scalar_type("half"), suffix.rounding, false, Access::store},
                  fmt::format("{}#{}(a, offset, p)", function, suffix.text),
                  function == "vstore_half", space));
    }
  }
  return overload_batch(std::move(subjects), frame_for(space, Access::store));
}

void declare(Registry& registry) {
  registry.add(loads("constant"));
  for (const std::string_view space : {"global", "local", "private", "generic"}) {
    registry.add(loads(space));
    registry.add(stores(scalar_type("float"), space));
    registry.add(stores(scalar_type("double"), space));
  }
}

const Registration registration(declare);

}  // namespace
}  // namespace clvet::opencl::conversions
