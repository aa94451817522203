#include "suites/opencl/harness/kernel_batch.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <utility>

namespace clvet::opencl {
namespace {

/// The most that one program holds, in the unit of `Code::size`, unless one case is larger.
std::size_t largest_program(const Device& device) {
  if (compiles_memory_slowly(device)) return 256;
  // NVIDIA's compiler needs half a minute for a whole batch of built-ins of doubles.
  return device.is_nvidia() ? 400 : 16384;
}

void set_branch(const Kernel& kernel, std::size_t number) {
  kernel.set_argument(kernel.query<cl_uint>(CL_KERNEL_NUM_ARGS) - 1, static_cast<cl_uint>(number));
}

std::string with_sections(std::string_view source, const std::vector<Code>& codes) {
  constexpr std::string_view opening = "// == ";
  std::string kept(source.substr(0, source.find(opening)));
  for (std::size_t start = source.find(opening); start != std::string_view::npos;) {
    const std::size_t end = source.find(opening, start + 1);
    const std::string_view text = source.substr(start, end - start);
    const std::string_view name = text.substr(opening.size(), text.find('\n') - opening.size());
    if (std::ranges::count(codes, name, &Code::kernel) != 0) kept += text;
    start = end;
  }
  return kept;
}

/// The code of some cases, and once it is built their program.
class SharedProgram {
 public:
  /// Says whether the code was there already, or had room.
  bool add(std::size_t index, const Code& code, std::size_t room) {
    const auto place = static_cast<std::size_t>(std::ranges::find(codes_, code) - codes_.begin());
    if (place == codes_.size()) {
      std::size_t size = size_ + code.size;
      std::set<Surround> surrounds = surrounds_;
      for (const auto& [branch, surround] : code.surrounds) {
        if (surrounds.insert(surround).second) size += surround.size;
      }
      if (!codes_.empty() && size > room) return false;
      codes_.push_back(code);
      size_ = size;
      surrounds_ = std::move(surrounds);
    }
    places_[index] = place;
    return true;
  }

  bool holds(std::size_t index) const { return places_.contains(index); }
  bool is_shared() const { return places_.size() > 1; }

  void build(Device& device, const KernelFrame& frame) {
    const std::string text = source(device, frame);
    program_ = frame.build ? frame.build(device, text)
                           : device.build(text, frame.options ? frame.options(device) : "");
  }

  /// Meets whatever the compiler has put off.
  void try_kernels(Device& device, const KernelFrame& frame) const {
    std::set<std::string_view> tried;
    for (const Code& code : codes_) {
      if (!tried.insert(code.kernel).second) continue;
      const CaseKernel kernel(program_.kernel(code.kernel), 0);
      if (code.branches.empty()) continue;
      kernel.choose_none();
      try {
        frame.launch_ahead(device, kernel);
      } catch (const WrongValue&) {
        // The kernel has run, which is all that matters here.
      } catch (const Skip&) {
        continue;
      }
      device.queue().finish();
    }
  }

  CaseKernel kernel_for(std::size_t index) const {
    const std::size_t place = places_.at(index);
    std::size_t first_branch = 0;
    for (const Code& code : std::span(codes_).first(place)) first_branch += code.branches.size();
    CaseKernel kernel(program_.kernel(codes_[place].kernel), first_branch);
    if (!codes_[place].branches.empty()) kernel.choose(0);
    return kernel;
  }

 private:
  std::string source(const Device& device, const KernelFrame& frame) const {
    std::set<std::string_view> given{""};
    std::string definitions;
    std::string branches;
    // The labels, and the branches.
    std::map<Surround, std::pair<std::string, std::string>> surrounded;
    std::size_t number = 0;
    for (const Code& code : codes_) {
      for (const std::string& text : code.definitions) {
        if (given.insert(text).second) definitions += text.ends_with('\n') ? text : text + '\n';
      }
      for (std::size_t i = 0; i < code.branches.size(); ++i, ++number) {
        std::string* text = &branches;
        if (code.surrounds.contains(i)) {
          auto& [labels, inner] = surrounded[code.surrounds.at(i)];
          labels += fmt::format("case {}: ", number);
          text = &inner;
        }
        *text += fill_in(frame.branch, {{"NUMBER", number}, {"STATEMENTS", code.branches[i]}});
      }
    }
    for (const auto& [surround, texts] : surrounded) {
      branches += fmt::format("\n{}{{\n{}switch (branch) {{{}}}\n{}}} break;\n", texts.first,
                              surround.before, texts.second, surround.after);
    }
    Marks marks = frame.marks ? frame.marks(device) : Marks();
    marks.emplace_back("BRANCHES", branches);
    return definitions + fill_in(with_sections(frame.source, codes_), marks);
  }

  std::vector<Code> codes_;
  /// For each case's index in the batch, that of its code.
  std::map<std::size_t, std::size_t> places_;
  std::size_t size_ = 0;
  std::set<Surround> surrounds_;
  Program program_;
};

struct FramedCases {
  KernelFrame frame;
  std::vector<KernelCase> cases;
};

Batch::Run prepare(const std::shared_ptr<const FramedCases>& all, Device& device,
                   std::span<const std::size_t> chosen) {
  const std::size_t room = largest_program(device);
  const auto programs = std::make_shared<std::vector<SharedProgram>>(1);
  for (const std::size_t index : chosen) {
    const Code code = all->cases[index].code(device);
    if (!programs->back().add(index, code, room)) programs->emplace_back().add(index, code, room);
  }
  // A failure here has all programs made again, so the builds, which fail more often, come first.
  for (SharedProgram& program : *programs) {
    if (program.is_shared()) program.build(device, all->frame);
  }
  for (const SharedProgram& program : *programs) {
    if (program.is_shared()) program.try_kernels(device, all->frame);
  }
  return [all, programs](Device& runs_on, std::size_t index) {
    SharedProgram& program = *std::ranges::find_if(
        *programs, [index](const SharedProgram& it) { return it.holds(index); });
    // A program of one case needs no bisection, and is built within that case's time.
    if (!program.is_shared()) program.build(runs_on, all->frame);
    all->cases[index].body(runs_on, program.kernel_for(index));
  };
}

}  // namespace

bool compiles_memory_slowly(const Device& device) {
  return device.query_text(CL_DEVICE_NAME).find("llvmpipe") != std::string::npos;
}

CaseKernel::CaseKernel(Kernel kernel, std::size_t first_branch)
    : Kernel(std::move(kernel)), first_branch_(first_branch) {}

void CaseKernel::choose(std::size_t branch) const { set_branch(*this, first_branch_ + branch); }

void CaseKernel::choose_none() const { set_branch(*this, CL_UINT_MAX); }

KernelCase::Coder section(std::string kernel) {
  return [name = std::move(kernel)](const Device&) { return Code{.kernel = name}; };
}

KernelCase::Coder branch(std::string statements) {
  return [text = std::move(statements)](const Device&) { return Code{.branches = {text}}; };
}

CaseKernel kernel_apart(Device& device, const KernelFrame& frame, const Code& code) {
  SharedProgram program;
  program.add(0, code, 0);
  program.build(device, frame);
  return program.kernel_for(0);
}

Batch kernel_batch(KernelFrame frame, std::vector<KernelCase> cases) {
  Batch batch;
  for (KernelCase& one : cases) {
    Case& declared = batch.cases.emplace_back(std::move(one.declared));
    declared.needs = [options = frame.options, own = std::move(declared.needs)](Device& device) {
      device.require_compiler();
      if (options) options(device);
      if (own) own(device);
    };
  }
  batch.prepare = std::bind_front(prepare, std::make_shared<const FramedCases>(
                                               FramedCases{std::move(frame), std::move(cases)}));
  return batch;
}

}  // namespace clvet::opencl
