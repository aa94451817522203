#include "suites/opencl/harness/overloads/batch.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <memory>
#include <set>

#include "suites/opencl/harness/language.hpp"
#include "suites/opencl/harness/output.hpp"
#include "suites/opencl/harness/overloads/direct.cl.hpp"
#include "suites/opencl/harness/overloads/inputs.hpp"
#include "suites/opencl/harness/overloads/kernel_size.hpp"
#include "suites/opencl/harness/overloads/rows.hpp"
#include "suites/opencl/harness/overloads/scorecard.hpp"
#include "suites/opencl/harness/overloads/sweep.hpp"
#include "suites/opencl/harness/paced_launch.hpp"

namespace clvet::opencl::overloads {
namespace {

/// Keeps each buffer below 1 MiB, the least that any device can allocate.
constexpr std::size_t most_rows_a_launch = 1024;
/// A multiple of any group.
constexpr std::size_t least_rows_a_launch = 64;

struct Arm {
  cl_uint number;
  Form form;
};

/// The chosen cases of a batch, built for one device.
class BuiltBatch {
 public:
  BuiltBatch(Device& device, const Frame& frame, const std::vector<Subject>& subjects,
             std::span<const std::size_t> chosen);

  void run(Device& device, std::size_t index) const;

 private:
  std::string source(const Frame& frame) const;
  /// Fails unless the form gives every answer. Returns the number of inputs.
  std::size_t check(Device& device, const Arm& arm) const;
  void launch(Device& device, const Arm& arm, std::span<const Row> rows, Scorecard& card) const;

  std::map<std::size_t, std::vector<Arm>> arms_;
  cl_uint arm_count_ = 0;
  std::string pragmas_;
  bool inputs_are_constant_;
  Program program_;
  Kernel kernel_;
  std::size_t group_ = 1;
};

BuiltBatch::BuiltBatch(Device& device, const Frame& frame, const std::vector<Subject>& subjects,
                       std::span<const std::size_t> chosen)
    : inputs_are_constant_(frame.input_space == "constant") {
  std::set<std::string_view> pragmas;
  for (const std::size_t index : chosen) {
    for (const ScalarType* type : subjects[index].types) pragmas.insert(type->pragma);
    for (Form& form : subjects[index].forms(device)) {
      arms_[index].push_back({arm_count_++, std::move(form)});
    }
  }
  for (const std::string_view pragma : pragmas) pragmas_ += pragma;
  program_ = device.build(source(frame), frame.is_modern ? modern_language_option(device) : "");
  kernel_ = program_.kernel("apply");
  group_ = std::bit_floor(std::max<std::size_t>(
      1, std::min({frame.largest_group, kernel_.largest_group(device.id()),
                   device.query_list<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES).at(0)})));

  // Some drivers compile at the first launch. One that takes no arm does that here, where a crash
  // is bisected, and not in whichever case comes first.
  const Buffer no_inputs = device.upload(Bytes(128));
  const Buffer no_outputs = device.upload(Bytes(128));
  kernel_.set_arguments(arm_count_, no_inputs, cl_uint{0}, no_outputs, cl_uint{0}, cl_uint{0});
  device.queue().launch(kernel_, {.global = {group_}, .local = {group_}});
  device.queue().finish();
}

std::string BuiltBatch::source(const Frame& frame) const {
  std::string text = fmt::format(
      "{}{}#define IN {}\n#define OUT {}\n#define PASSED {}\n"
      "void evaluate(uint form, size_t offset, size_t zero, IN const uchar* in, OUT uchar* out) "
      "{{\n"
      "  switch (form) {{\n",
      pragmas_, frame.prelude, frame.input_space, frame.output_space,
      inputs_are_constant_ ? "constant" : "global");
  for (const auto& [index, arms] : arms_) {
    for (const Arm& arm : arms) {
      text += fmt::format("    case {}:\n{}      break;\n", arm.number, row_statements(arm.form));
    }
  }
  return text + "  }\n}\n" + std::string(frame.kernel.empty() ? embedded::direct_cl : frame.kernel);
}

void BuiltBatch::run(Device& device, std::size_t index) const {
  std::size_t inputs = 0;
  std::size_t overloads = 0;
  for (const Arm& arm : arms_.at(index)) {
    inputs += check(device, arm);
    overloads += arm.form.widths.size();
  }
  Swept swept;
  for (const Arm& arm : arms_.at(index)) {
    if (device.level() == Level::full) sweep(device, arm.form, pragmas_, swept);
  }
  std::string note = fmt::format("{} inputs tried, over {} overload{}", inputs + swept.tried,
                                 overloads, overloads == 1 ? "" : "s");
  if (swept.tried != 0) {
    note += fmt::format("; {} were sifted on the device, and {} of those confirmed on the host",
                        swept.tried, swept.confirmed);
  }
  device.note(note);
}

std::size_t BuiltBatch::check(Device& device, const Arm& arm) const {
  Scorecard card(arm.form, inputs_for(arm.form, device));
  std::vector<Row> rows = arrange(arm.form, card.inputs());
  for (std::size_t i = 0; rows.size() % group_ != 0; ++i) rows.push_back(Row(rows[i]));

  std::size_t slice = most_rows_a_launch;
  if (inputs_are_constant_) {
    const auto room = device.query<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    slice = static_cast<std::size_t>(
        std::clamp<cl_ulong>(std::bit_floor(room / input_row_bytes(arm.form)), group_, slice));
  }
  for (std::size_t first = 0; first < rows.size(); first += slice) {
    launch(device, arm, std::span(rows).subspan(first, std::min(slice, rows.size() - first)), card);
  }
  if (card.faulty_row() && device.api().watch.record != nullptr) {
    // A reproducer is far shorter if it needs only this row, at each of its three offsets.
    Scorecard narrow(arm.form, card.inputs());
    launch(device, arm, std::vector(std::max<std::size_t>(group_, 4), *card.faulty_row()), narrow);
    card.point_to(narrow);
  }
  card.expect_flawless();
  return card.inputs().size();
}

void BuiltBatch::launch(Device& device, const Arm& arm, std::span<const Row> rows,
                        Scorecard& card) const {
  const Form& form = arm.form;
  const std::size_t output_row_bytes = output_row_length * form.result->size;
  const Buffer inputs = device.upload(pack_rows(form, card.inputs(), rows));
  const Output<std::uint8_t> outputs(device, rows.size() * output_row_bytes);
  kernel_.set_arguments(arm.number, inputs, static_cast<cl_uint>(input_row_bytes(form)), outputs,
                        static_cast<cl_uint>(output_row_bytes));
  launch_in_parts(
      device, kernel_, group_, {rows.size(), least_rows_a_launch},
      [&](const Part& part) { kernel_.set_argument(5, static_cast<cl_uint>(part.first_item)); });
  card.score(rows, outputs.poison(), outputs.collect());
}

}  // namespace

Batch overload_batch(std::vector<Subject> subjects, Frame frame) {
  Batch batch;
  for (Subject& subject : subjects) {
    Case& declared = batch.cases.emplace_back(std::move(subject.declared));
    declared.needs = [types = subject.types, more = std::move(declared.needs)](Device& device) {
      device.require_compiler();
      for (const ScalarType* type : types) type->require_on(device);
      if (more) more(device);
    };
  }
  batch.prepare = [subjects = std::move(subjects), frame = std::move(frame)](
                      Device& device, std::span<const std::size_t> chosen) -> Batch::Run {
    if (needs_small_kernels(device)) {
      return [subjects, frame](Device& runs_on, std::size_t index) {
        BuiltBatch(runs_on, frame, subjects, {&index, 1}).run(runs_on, index);
      };
    }
    const auto built = std::make_shared<const BuiltBatch>(device, frame, subjects, chosen);
    return [built](Device& runs_on, std::size_t index) { built->run(runs_on, index); };
  };
  return batch;
}

}  // namespace clvet::opencl::overloads
