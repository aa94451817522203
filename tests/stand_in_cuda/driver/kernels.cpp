// Modules and launches. The threads of a block take turns, and change only where they wait.
#include <dlfcn.h>
#include <link.h>
#include <ucontext.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>

#include "tests/stand_in_cuda/driver/state.hpp"
#include "tests/stand_in_cuda/machine.hpp"

struct CUfunc_st {
  stand_in::HostKernel kernel;
  int most_shared = 48 << 10;
};

struct CUmod_st {
  void* library = nullptr;
  std::map<std::string, CUfunc_st> functions;
};

namespace stand_in {
namespace {

constexpr unsigned warp_size = 32;

struct Meeting {
  unsigned arrived = 0;
  unsigned held = 0;
};

struct Fiber {
  ucontext_t context{};
  std::unique_ptr<char[]> stack;
  bool done = false;
};

/// One launch runs at a time, under the mutex.
struct Running {
  std::mutex mutex;
  Machine machine{};
  HostKernel kernel{};
  std::vector<void*> arguments;
  unsigned threads = 0;
  unsigned thread = 0;
  bool waited = false;
  ucontext_t scheduler{};
  std::array<Fiber, 1024> fibers;
  Meeting block;
  std::array<Meeting, 32> warps;
  std::array<unsigned long long, 1024> offered{};
};
Running& running = *new Running;

void meet(Meeting& meeting, unsigned expected) {
  running.waited = true;
  const unsigned held = meeting.held;
  if (++meeting.arrived == expected) meeting = {0, held + 1};
  while (meeting.held == held) {
    swapcontext(&running.fibers[running.thread].context, &running.scheduler);
  }
}

void barrier() {
  if (!has_bug("barriers-do-not-wait")) meet(running.block, running.threads);
}

void exchange(unsigned long long value, unsigned long long* lanes) {
  const unsigned warp = running.thread / warp_size;
  running.offered[running.thread] = value;
  meet(running.warps[warp], warp_size);
  std::copy_n(&running.offered[std::size_t{warp} * warp_size], warp_size, lanes);
  meet(running.warps[warp], warp_size);
}

Triple place_of(std::size_t index, Triple size) {
  return {static_cast<unsigned>(index % size.x), static_cast<unsigned>(index / size.x % size.y),
          static_cast<unsigned>(index / size.x / size.y)};
}

void become(unsigned thread) {
  running.thread = thread;
  running.machine.thread = place_of(thread, running.machine.block_size);
}

void run_thread() {
  running.kernel.run(&running.machine, running.arguments.data());
  running.fibers[running.thread].done = true;
}

void resume(unsigned thread) {
  become(thread);
  swapcontext(&running.scheduler, &running.fibers[thread].context);
}

void start(unsigned thread) {
  constexpr std::size_t stack_size = 32 << 10;
  Fiber& fiber = running.fibers[thread];
  if (!fiber.stack) fiber.stack.reset(new char[stack_size]);
  getcontext(&fiber.context);
  fiber.context.uc_stack = {.ss_sp = fiber.stack.get(), .ss_size = stack_size};
  fiber.context.uc_link = &running.scheduler;
  fiber.done = false;
  makecontext(&fiber.context, run_thread, 0);
  resume(thread);
}

/// The launch's first thread tells whether the others need stacks of their own.
void run_block(bool first) {
  for (unsigned thread = 0; thread < running.threads; ++thread) {
    if (running.waited || (first && thread == 0)) {
      start(thread);
    } else {
      become(thread);
      run_thread();
    }
  }
  for (bool busy = running.waited; busy;) {
    busy = false;
    for (unsigned thread = 0; thread < running.threads; ++thread) {
      if (running.fibers[thread].done) continue;
      busy = true;
      resume(thread);
    }
  }
}

void run_grid(HostKernel kernel, Triple grid, Triple block, std::vector<std::string> values) {
  const std::lock_guard lock(running.mutex);
  running.machine = {{}, {}, block, grid, barrier, exchange, sample, surface_address};
  running.kernel = kernel;
  running.arguments.clear();
  for (std::string& value : values) running.arguments.push_back(value.data());
  running.threads = block.x * block.y * block.z;
  running.waited = false;
  std::size_t blocks = std::size_t{grid.x} * grid.y * grid.z;
  if (has_bug("last-block-is-skipped")) --blocks;
  for (std::size_t index = 0; index < blocks; ++index) {
    running.machine.block = place_of(index, grid);
    run_block(index == 0);
  }
}

/// No PTX can run here. This does what suites/cuda/harness/add_index.ptx does.
void add_index(Machine* machine, void** arguments) {
  unsigned* words = nullptr;
  std::memcpy(&words, arguments[0], sizeof words);
  const unsigned index = machine->block.x * machine->block_size.x + machine->thread.x;
  words[index] += index;
}
constexpr std::array<unsigned, 2> one_pointer{sizeof(void*), 0};

/// The stand-in NVRTC's image is `stand-in KIND CAPABILITY VERSION PATH`.
CUresult load(std::string_view image, CUmod_st& module) {
  if (image.find(".entry add_index") != std::string_view::npos &&
      image.find("bogus") == image.npos) {
    module.functions["add_index"] = {{one_pointer.data(), add_index}};
    return CUDA_SUCCESS;
  }
  std::istringstream words{std::string(image)};
  std::string mark, kind, path;
  int capability = 0;
  int version = 0;
  std::getline(words >> mark >> kind >> capability >> version >> std::ws, path, '\0');
  if (mark != "stand-in") return CUDA_ERROR_INVALID_PTX;
  const long long driver = setting("driver-version", 13000);
  const int major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  if (kind == "compute" && version > driver) return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  if (version / 1000 > driver / 1000) return CUDA_ERROR_INVALID_IMAGE;
  if (kind == "sm" && capability / 10 != major) return CUDA_ERROR_NO_BINARY_FOR_GPU;
  module.library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  return module.library != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_IMAGE;
}

bool fits(Triple size, CUdevice_attribute first_limit) {
  int axis = first_limit;
  for (const unsigned extent : {size.x, size.y, size.z}) {
    const int limit = attribute(static_cast<CUdevice_attribute>(axis++));
    if (extent == 0 || extent > static_cast<unsigned>(limit)) return false;
  }
  return true;
}

}  // namespace
}  // namespace stand_in

using namespace stand_in;

CUresult cuModuleLoadDataEx(CUmodule* module, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  STAND_IN_CONTEXT_CALL();
  auto made = std::make_unique<CUmod_st>();
  const CUresult status = load(static_cast<const char*>(image), *made);
  if (status == CUDA_SUCCESS) *module = made.release();
  if (status == CUDA_ERROR_INVALID_PTX && count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER) {
    std::snprintf(static_cast<char*>(values[0]), reinterpret_cast<std::size_t>(values[1]),
                  "ptxas fatal: this is not PTX");
  }
  return status;
}

CUresult cuModuleUnload(CUmodule module) {
  STAND_IN_CONTEXT_CALL();
  finish_all();
  delete module;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* name) {
  STAND_IN_CONTEXT_CALL();
  if (!module->functions.contains(name)) {
    const std::string symbol = std::string("kernel_") + name;
    void* kernel = module->library != nullptr ? dlsym(module->library, symbol.c_str()) : nullptr;
    if (kernel == nullptr) return CUDA_ERROR_NOT_FOUND;
    module->functions[name] = {*static_cast<HostKernel*>(kernel)};
  }
  *function = &module->functions[name];
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, std::size_t* size, CUmodule module,
                           const char* name) {
  STAND_IN_CONTEXT_CALL();
  void* variable = dlsym(module->library, name);
  Dl_info where{};
  void* symbol = nullptr;
  if (variable == nullptr || dladdr1(variable, &where, &symbol, RTLD_DL_SYMENT) == 0) {
    return CUDA_ERROR_NOT_FOUND;
  }
  *address = reinterpret_cast<CUdeviceptr>(variable);
  *size = static_cast<ElfW(Sym)*>(symbol)->st_size;
  adopt_memory(variable, *size);
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute which, CUfunction /*function*/) {
  STAND_IN_CONTEXT_CALL();
  *value = which == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute which, int value) {
  STAND_IN_CONTEXT_CALL();
  if (which != CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES ||
      value > attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  function->most_shared = value;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared,
                        CUstream stream, void** arguments, void** /*extra*/) {
  STAND_IN_CONTEXT_CALL();
  const Triple grid{grid_x, grid_y, grid_z};
  const Triple block{block_x, block_y, block_z};
  if (!fits(grid, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X) ||
      !fits(block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X) || block_x * block_y * block_z > 1024 ||
      shared > static_cast<unsigned>(function->most_shared)) {
    return CUDA_ERROR_INVALID_VALUE;
  }
  std::vector<std::string> values;
  for (const unsigned* size = function->kernel.parameter_sizes; *size != 0; ++size) {
    values.emplace_back(static_cast<const char*>(*arguments++), *size);
  }
  enqueue(stream, [=, kernel = function->kernel] { run_grid(kernel, grid, block, values); });
  return CUDA_SUCCESS;
}
