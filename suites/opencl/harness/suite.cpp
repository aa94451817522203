#include "suites/opencl/harness/suite.hpp"

#include <memory>
#include <utility>

template class clvet::BasicRegistry<clvet::opencl::Device>;

namespace clvet::opencl {

Batch program_batch(std::string_view prelude, std::vector<ProgramPart> parts) {
  Batch batch;
  for (ProgramPart& part : parts) batch.cases.push_back(std::move(part.declared));
  const auto kept = std::make_shared<const std::vector<ProgramPart>>(std::move(parts));
  batch.prepare = [start = std::string(prelude), kept](Device& device,
                                                       std::span<const std::size_t> chosen) {
    std::string source = start;
    for (const std::size_t index : chosen) source += "\n" + (*kept)[index].source;
    const auto program = std::make_shared<const Program>(device.build(source));
    return [kept, program](Device& runs_on, std::size_t index) {
      (*kept)[index].body(runs_on, *program);
    };
  };
  return batch;
}

}  // namespace clvet::opencl
