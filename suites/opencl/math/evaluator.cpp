#include "suites/opencl/math/evaluator.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "suites/opencl/harness/output.hpp"
#include "suites/opencl/harness/paced_launch.hpp"
#include "suites/opencl/math/evaluator.cl.hpp"

namespace clvet::opencl::math {
namespace {

constexpr std::size_t most_lanes = 16;
/// The size, and the alignment, of the widest vector.
constexpr std::size_t row_size = 128;
/// Keeps each buffer within the 1 MiB that every device can allocate.
constexpr std::size_t rows_per_launch = 256;
/// pocl pays for each kernel, and llvmpipe for the square of a kernel's size.
constexpr std::size_t overloads_per_kernel = 24;

/// Where each result of each overload lies in a work-item's record.
struct RecordLayout {
  explicit RecordLayout(const std::vector<Overload>& overloads) {
    for (const Overload& overload : overloads) {
      std::vector<std::size_t>& places = offsets.emplace_back();
      for (const VectorType& result : overload.results) {
        align(result.size());
        places.push_back(size);
        size += result.size();
      }
    }
    align(row_size);
  }
  void align(std::size_t unit) { size = (size + unit - 1) / unit * unit; }

  std::vector<std::vector<std::size_t>> offsets;
  std::size_t size = 0;
};

std::string statement_for(const Routine& routine, const Overload& overload,
                          const std::vector<std::size_t>& offsets, const Dialect& dialect) {
  std::vector<std::string> arguments;
  for (const VectorType& operand : overload.operands) {
    arguments.push_back(fmt::format("OPERAND({}, column{})", operand.name(), arguments.size()));
  }
  if (!overload.space.empty()) arguments.emplace_back("place");
  const std::string assignment = fmt::format("RESULT({}, {}) = {}", overload.results[0].name(),
                                             offsets[0], routine.call(arguments));
  if (overload.space.empty()) return assignment + ";";
  return fmt::format("STORING({}, {}, {}, {}, {})", dialect.generic_pointers ? "" : overload.space,
                     overload.space, overload.results[1].name(), offsets[1], assignment);
}

std::string arm_for(std::size_t index, const Routine& routine, const Dialect& dialect) {
  const std::vector<Overload> overloads = routine.overloads();
  const RecordLayout layout(overloads);
  std::string arm = fmt::format("case {}:\n", index);
  for (std::size_t i = 0; i < overloads.size(); ++i) {
    arm += "  " + statement_for(routine, overloads[i], layout.offsets[i], dialect) + "\n";
  }
  return arm + "  break;\n";
}

/// The arms of each kernel, by the index of its first routine.
std::map<std::size_t, std::string> kernel_bodies(const Routines& routines, const Dialect& dialect) {
  std::map<std::size_t, std::string> bodies;
  std::size_t room = 0;
  for (const auto& [index, routine] : routines) {
    const std::size_t overloads = routine.overloads().size();
    if (overloads > room) {
      bodies.emplace(index, "");
      room = std::max(overloads, overloads_per_kernel);
    }
    bodies.rbegin()->second += arm_for(index, routine, dialect);
    room -= overloads;
  }
  return bodies;
}

std::string kernel_name(std::size_t first_routine) {
  return fmt::format("evaluate{}", first_routine);
}

std::string source_for(const ScalarType& type, const std::map<std::size_t, std::string>& bodies) {
  const ScalarType& widest = type.size > sizeof(cl_int) ? type : scalar_type("int");
  std::string source =
      fmt::format("{}#define ROW_SIZE {}\n#define WIDEST {}\n{}", type.pragma, row_size,
                  widest.vector_name(most_lanes), embedded::evaluator_cl);
  for (const auto& [first, body] : bodies) {
    source += fmt::format("\nBEGIN_KERNEL({})\n{}END_KERNEL\n", kernel_name(first), body);
  }
  return source;
}

/// Large enough for a CPU driver to vectorise across work-items, as it would in a real program.
std::size_t group_size_for(const Device& device, const Kernel& kernel) {
  const cl_ulong room = device.query<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) / (2 * row_size);
  const auto most =
      std::min<cl_ulong>({16, room, kernel.largest_group(device.id()),
                          device.query_list<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES).at(0)});
  return std::bit_floor(std::max<std::size_t>(most, 1));
}

Bytes rows_of(const Bits& column, const ScalarType& type, std::size_t first) {
  Bits values(rows_per_launch + most_lanes);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = column[(first + i) % column.size()];
  const Bytes packed = type.pack(values);
  Bytes rows(rows_per_launch * row_size);
  for (std::size_t row = 0; row < rows_per_launch; ++row) {
    std::memcpy(&rows[row * row_size], &packed[row * type.size], most_lanes * type.size);
  }
  return rows;
}

Bytes launch(Device& device, const Kernel& kernel, cl_uint chosen, const std::vector<Bytes>& rows,
             std::size_t record_size) {
  const std::size_t group_size = group_size_for(device, kernel);
  std::vector<Buffer> columns;
  for (const Bytes& column : rows) columns.push_back(device.upload(column));
  const auto column = [&columns](std::size_t i) { return columns[i % columns.size()].get(); };
  const std::size_t count = std::max(group_size, rows[0].size() / row_size);
  const Output<std::uint8_t> records(device, count * record_size);
  kernel.set_arguments(chosen, column(0), column(1), column(2), records,
                       static_cast<cl_uint>(record_size), LocalBytes{group_size * row_size});
  launch_in_parts(device, kernel, group_size, {count, group_size}, [&](const Part& part) {
    kernel.set_argument(7, static_cast<cl_uint>(part.first_item));
  });
  return records.collect();
}

/// Hands one overload's results to a visitor, beside the operands that they came of.
class RecordReader {
 public:
  RecordReader(const Overload& overload, const std::vector<std::size_t>& offsets,
               const Columns& columns)
      : overload_(overload),
        offsets_(offsets),
        columns_(columns),
        evaluation_{.overload = &overload, .columns = &columns} {}

  void read(std::span<const std::uint8_t> record, std::size_t row, bool lane_by_lane,
            const Evaluator::Visit& visit) {
    results_.clear();
    for (const VectorType& type : overload_.results) {
      const auto bytes = record.subspan(offsets_[results_.size()], type.width * type.element->size);
      results_.push_back(type.element->unpack(bytes));
    }
    if (!lane_by_lane) return visit(gather(row, 0, overload_.width));
    for (std::size_t lane = 0; lane < overload_.width; ++lane) visit(gather(row, lane, lane + 1));
  }

 private:
  const Evaluation& gather(std::size_t row, std::size_t first_lane, std::size_t end_lane) {
    evaluation_.lane = first_lane;
    evaluation_.input = row + first_lane;
    evaluation_.operands.clear();
    evaluation_.results.clear();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      for (std::size_t lane = first_lane; lane < end_lane; ++lane) {
        const std::size_t input = overload_.operands[i].width == 1 ? row : row + lane;
        evaluation_.operands.push_back(columns_[i][input % columns_[i].size()]);
      }
    }
    for (const Bits& result : results_) {
      for (std::size_t lane = first_lane; lane < std::min(end_lane, result.size()); ++lane) {
        evaluation_.results.push_back(result[lane]);
      }
    }
    return evaluation_;
  }

  const Overload& overload_;
  const std::vector<std::size_t>& offsets_;
  const Columns& columns_;
  std::vector<Bits> results_;
  Evaluation evaluation_;
};

}  // namespace

Evaluator::Evaluator(Device& device, Routines routines, const Dialect& dialect)
    : routines_(std::move(routines)) {
  const auto bodies = kernel_bodies(routines_, dialect);
  program_ =
      device.build(source_for(*routines_.begin()->second.type, bodies), dialect.build_options);
  for (const auto& [first, body] : bodies) {
    const Kernel& kernel = kernels_[first] = program_.kernel(kernel_name(first));
    const Bytes records =
        launch(device, kernel, CL_UINT_MAX, {Bytes(row_size)}, sizeof ilogb_macros_);
    std::memcpy(ilogb_macros_.data(), records.data(), sizeof ilogb_macros_);
  }
}

void Evaluator::evaluate(Device& device, std::size_t index, const std::vector<Overload>& overloads,
                         const Columns& columns, const Visit& visit) const {
  const RecordLayout layout(overloads);
  const bool lane_by_lane = routine(index).signature->shape == Signature::Shape::lane_by_lane;
  const Kernel& kernel = std::prev(kernels_.upper_bound(index))->second;
  const std::size_t inputs = columns[0].size();
  for (std::size_t first = 0; first < inputs; first += rows_per_launch) {
    std::vector<Bytes> rows;
    for (const VectorType& operand : overloads[0].operands) {
      rows.push_back(rows_of(columns[rows.size()], *operand.element, first));
    }
    const Bytes records = launch(device, kernel, static_cast<cl_uint>(index), rows, layout.size);
    for (std::size_t i = 0; i < overloads.size(); ++i) {
      RecordReader reader(overloads[i], layout.offsets[i], columns);
      for (std::size_t row = 0; row < std::min(rows_per_launch, inputs - first); ++row) {
        reader.read(std::span(records).subspan(row * layout.size), first + row, lane_by_lane,
                    visit);
      }
    }
  }
}

void Evaluator::fail_on(Device& device, std::size_t index, const std::string& message,
                        const Evaluation& evaluation, std::size_t result,
                        const Allowed& right) const {
  if (device.api().watch.record == nullptr) throw Failure(message);
  const Overload& overload = *evaluation.overload;
  const Kernel& kernel = std::prev(kernels_.upper_bound(index))->second;
  std::vector<Bytes> rows;
  for (const VectorType& operand : overload.operands) {
    const std::size_t i = rows.size();
    const Bits column =
        evaluation.columns != nullptr ? evaluation.columns->at(i) : Bits{evaluation.operands[i]};
    const Bytes all = rows_of(column, *operand.element, evaluation.input - evaluation.lane);
    Bytes& same = rows.emplace_back();
    for (std::size_t left = group_size_for(device, kernel); left > 0; --left) {
      same.insert(same.end(), all.begin(), all.begin() + row_size);
    }
  }
  const std::vector<Overload> overloads = routine(index).overloads();
  const RecordLayout layout(overloads);
  const auto same_overload =
      std::ranges::find(overloads, overload.parameter_list(), &Overload::parameter_list);
  const std::size_t lanes = evaluation.results.size() / overload.results.size();
  const ScalarType& type = *overload.results[result / lanes].element;
  const std::size_t offset =
      layout.offsets[static_cast<std::size_t>(same_overload - overloads.begin())][result / lanes] +
      (evaluation.lane + result % lanes) * type.size;
  const Bytes records = launch(device, kernel, static_cast<cl_uint>(index), rows, layout.size);
  if (type.unpack({&records[offset], type.size})[0] != evaluation.results[result]) {
    throw Failure(message);
  }
  throw WrongValue(message, records, offset, right);
}

}  // namespace clvet::opencl::math
