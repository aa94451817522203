#include "suites/opencl/atomics/race_batch.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <set>
#include <utility>

#include "suites/opencl/atomics/atomic_race.cl.hpp"
#include "suites/opencl/harness/language.hpp"
#include "suites/opencl/harness/limits.hpp"
#include "suites/opencl/harness/output.hpp"
#include "suites/opencl/harness/paced_launch.hpp"

namespace clvet::opencl::atomics {
namespace {

/// Two arrays of this many longs fit the least local memory that a device may have.
constexpr std::size_t largest_group = 64;
/// So many always race in one launch, however slow the device.
constexpr std::size_t least_groups = 16;

struct Arm {
  cl_uint number;
  Form form;
};

std::string_view cell_of(Space space) {
  if (space == Space::generic) return "(in_local ? (WORD*)local_cell : (WORD*)global_cell)";
  return space == Space::local ? "local_cell" : "global_cell";
}

/// How many groups contend for a device's cells. A CPU's threads only meet in a long launch, which
/// each function gets once for each size.
std::size_t crowd(const Device& device, const Form& form, bool is_first_form) {
  constexpr std::size_t few = 4;
  if (!is_first_form || device.query<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS) < 2) return few;
  const bool is_long = form.type.name == "uint" || form.type.name == "ulong";
  constexpr std::size_t result_bytes_a_group = largest_group * 64;
  const std::size_t wanted = device.level() == Level::full ? 2048 : is_long ? 256 : 16;
  const std::size_t room = capped_limit(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 64U << 20U);
  return std::clamp(room / 2 / result_bytes_a_group, few, wanted);
}

/// The chosen cases of a batch, built for one device.
class BuiltRaces {
 public:
  BuiltRaces(Device& device, Space space, bool is_modern, const std::vector<Subject>& subjects,
             std::span<const std::size_t> chosen)
      : space_(space), type_(subjects[chosen.front()].type.on(device)) {
    std::set<std::string> extensions;
    std::string forms;
    cl_uint count = 0;
    for (const std::size_t index : chosen) {
      for (const std::string& name : subjects[index].extensions(device)) extensions.insert(name);
      for (Form& form : subjects[index].forms(device)) {
        forms += fmt::format("\ncase {}: {{ {} }} break;", count, form.statements);
        arms_[index].push_back({count++, std::move(form)});
      }
    }
    std::string source;
    for (const std::string& name : extensions) {
      source += fmt::format("#pragma OPENCL EXTENSION {} : enable\n", name);
    }
    source += fmt::format(
        "#define WORD {0}\n#define AS_WORD as_{0}\n#define GROUP {1}\n#define CELL {2}\n"
        "#define MAY_BE_LOCAL {3}\n{4}",
        type_.size == 4 ? "uint" : "ulong", largest_group, cell_of(space),
        space == Space::global ? 0 : 1, embedded::atomic_race_cl);
    constexpr std::string_view mark = "FORMS";
    source.replace(source.find(mark), mark.size(), forms);
    program_ = device.build(source, is_modern ? modern_language_option(device) : "");
    kernel_ = program_.kernel("race");
    group_ = std::bit_floor(fit_group(device, kernel_, {largest_group}).front());

    // Some drivers compile at the first launch. One with no turns does that here, where a crash is
    // bisected, and not in whichever case comes first.
    launch(device, {Effect::load, &type_, group_, 0, Bits(group_), Bits(2 * group_)}, count, false);
  }

  void run(Device& device, std::size_t index) const {
    const std::vector<Arm>& arms = arms_.at(index);
    std::size_t calls = 0;
    bool had_crowd = false;
    for (const Arm& arm : arms) {
      const ScalarType& type = arm.form.type.on(device);
      for (const bool in_local : {false, true}) {
        if (space_ == (in_local ? Space::global : Space::local)) continue;
        const Reach reach = in_local ? std::min(arm.form.reach, Reach::work_group) : arm.form.reach;
        const bool gets_crowd = reach == Reach::device && !std::exchange(had_crowd, true);
        const std::string call =
            fmt::format("{} in {} memory", arm.form.call, in_local ? "local" : "global");
        for (const Race& race :
             {edge_race(arm.form.effect, type, group_, device.random()),
              contended_race(arm.form.effect, type, group_, crowd(device, arm.form, gets_crowd),
                             reach, device.random())}) {
          const Finish finish = launch(device, race, arm.number, in_local);
          expect_serial(call, race, finish.cells, finish.results);
          calls += race.cells.size() * race.turns;
        }
      }
    }
    device.note(fmt::format("{} calls tried, in {} form{}", calls, arms.size(),
                            arms.size() == 1 ? "" : "s"));
  }

 private:
  struct Finish {
    Bytes cells;
    Bytes results;
  };

  Finish launch(Device& device, const Race& race, cl_uint form, bool in_local) const {
    const std::size_t items = race.cells.size();
    const Output<std::uint8_t> cells(device, items * type_.size);
    device.queue().write(cells.get(), type_.pack(race.cells));
    const Buffer plan = device.upload(type_.pack(race.plan));
    const Output<std::uint8_t> results(device, 2 * items * race.turns * type_.size);
    const Buffer spares = device.make_buffer(CL_MEM_READ_WRITE, items * type_.size);
    kernel_.set_arguments(cells, plan, results, spares, static_cast<cl_uint>(race.turns),
                          cl_uint{in_local}, form);
    launch_in_parts(device, kernel_, group_, {items, least_groups * group_}, [&](const Part& part) {
      kernel_.set_argument(7, static_cast<cl_uint>(part.first_item));
    });
    return {cells.collect(), results.collect()};
  }

  Space space_;
  const ScalarType& type_;
  std::map<std::size_t, std::vector<Arm>> arms_;
  Program program_;
  Kernel kernel_;
  std::size_t group_ = 1;
};

}  // namespace

const ScalarType& AtomicType::on(const Device& device) const {
  return scalar_type(device.query<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64 ? wide : narrow);
}

std::string AtomicType::from_word(std::string_view word) const {
  if (narrow == wide) return fmt::format("as_{}({})", name, word);
  return fmt::format("({}){}", name, word);
}

std::string AtomicType::to_word(std::string_view value) const {
  return fmt::format("{}({})", narrow == wide ? "AS_WORD" : "(WORD)", value);
}

Batch race_batch(Space space, bool is_modern, std::vector<Subject> subjects) {
  Batch batch;
  for (Subject& subject : subjects) {
    Case& declared = batch.cases.emplace_back(std::move(subject.declared));
    declared.needs = [type = subject.type, extensions = subject.extensions,
                      more = std::move(declared.needs)](Device& device) {
      device.require_compiler();
      if (more) more(device);
      type.on(device).require_on(device);
      for (const std::string& name : extensions(device)) device.require_extension(name);
    };
  }
  batch.prepare = [space, is_modern, subjects = std::move(subjects)](
                      Device& device, std::span<const std::size_t> chosen) {
    const auto built =
        std::make_shared<const BuiltRaces>(device, space, is_modern, subjects, chosen);
    return [built](Device& runs_on, std::size_t index) { built->run(runs_on, index); };
  };
  return batch;
}

}  // namespace clvet::opencl::atomics
