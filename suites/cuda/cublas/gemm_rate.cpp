// gemm/…: one large matrix product by cuBLASLt's fastest algorithm, with every element verified.
#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <thread>

#include "suites/cuda/cublas/matmul.hpp"
#include "suites/cuda/harness/benchmark.hpp"
#include "suites/cuda/harness/pattern.hpp"
#include "suites/cuda/harness/signs.hpp"

namespace clvet::cuda::cublas::gemm_rate_cases {
namespace {

using reference::Matrix;

struct Transposes {
  bool a = false;
  bool b = false;

  friend bool operator==(Transposes, Transposes) = default;
};
constexpr Transposes nn{false, false};
constexpr Transposes tn{true, false};
constexpr Transposes nt{false, true};

struct Input {
  cudaDataType type;
  SignFormat format;
};
constexpr Input fp64{CUDA_R_64F, signs_in::fp64};
constexpr Input fp32{CUDA_R_32F, signs_in::fp32};
constexpr Input fp16{CUDA_R_16F, signs_in::fp16};
constexpr Input bf16{CUDA_R_16BF, signs_in::bf16};
constexpr Input e4m3{CUDA_R_8F_E4M3, signs_in::e4m3};
constexpr Input e5m2{CUDA_R_8F_E5M2, signs_in::e5m2};
constexpr Input int8{CUDA_R_8I, signs_in::int8};

struct Mode {
  std::string_view name;
  Input a;
  Input b;
  std::optional<Precision> result;  ///< Empty for integers of 32 bits.
  cublasComputeType_t compute;
  Transposes usually_fastest;
  std::size_t depth;  ///< k over n.
  int least_capability = 0;
  /// Below the full level, so many of the library's suggestions are tried. Tensor cores that work
  /// for much over 25 ms reach the power limit, and spoil the figure that follows.
  int algorithms = 4;

  std::size_t result_size() const { return result ? size_of(*result) : sizeof(std::int32_t); }

  MatmulTypes types() const {
    if (!result) return {a.type, b.type, CUDA_R_32I, compute, CUDA_R_32I};
    const Precision sum = compute == CUBLAS_COMPUTE_16F ? Precision::fp16 : arithmetic_of(*result);
    return {a.type, b.type, type_of(*result), compute, type_of(sum)};
  }
};

// cuBLASLt has no product of two matrices in E5M2.
constexpr auto modes = std::to_array<Mode>({
    {"fp64", fp64, fp64, Precision::fp64, CUBLAS_COMPUTE_64F, nn, 2},
    {"fp32", fp32, fp32, Precision::fp32, CUBLAS_COMPUTE_32F, nt, 1, 0, 7},
    {"tf32", fp32, fp32, Precision::fp32, CUBLAS_COMPUTE_32F_FAST_TF32, tn, 2, ampere},
    {"fp16", fp16, fp16, Precision::fp16, CUBLAS_COMPUTE_32F, tn, 1},
    {"fp16-half-sums", fp16, fp16, Precision::fp16, CUBLAS_COMPUTE_16F, tn, 1, 53},
    {"bf16", bf16, bf16, Precision::bf16, CUBLAS_COMPUTE_32F, tn, 1, ampere},
    {"fp8-e4m3", e4m3, e4m3, Precision::bf16, CUBLAS_COMPUTE_32F, tn, 2, 89},
    {"fp8-e5m2", e5m2, e4m3, Precision::bf16, CUBLAS_COMPUTE_32F, tn, 2, 89},
    {"int8", int8, int8, std::nullopt, CUBLAS_COMPUTE_32I, tn, 4, 61},
});

struct Sizes {
  std::size_t m;
  std::size_t n;
  std::size_t k;

  std::size_t bytes(const Mode& mode) const {
    return (m + n) * k * mode.a.format.size + m * n * mode.result_size();
  }
  double operations() const { return 2 * static_cast<double>(m * n) * static_cast<double>(k); }
};

/// The rows are a multiple of the multiprocessors, so that the last wave of tiles is a full one.
Sizes sizes_for(const Device& device, const Mode& mode, std::size_t side) {
  constexpr std::size_t alignment = 16;
  const auto units = static_cast<std::size_t>(
      std::max(device.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT), 1));
  return {side * units / std::bit_floor(units) / alignment * alignment, side, mode.depth * side};
}

// Primes, so that a row of A and a column of B repeat together only after 41,989 terms.
constexpr std::size_t a_period = 199;
constexpr std::size_t b_period = 211;

/// A GPU lowers its clock as more bits switch, so a peak needs inputs that switch few. These also
/// keep the sums small enough for halves.
Signs draw_ones(Random& random, std::size_t count) {
  Signs ones(count);
  for (std::size_t i = 0; i < count / 10; ++i) ones[random.below(count)] = 1;
  return ones;
}

/// The sum of k products for each place x in A's pattern and y in B's at which it can start, at
/// [x * b_period + y]. Each follows from the sum that starts one term earlier.
std::vector<int> sums_by_start(const Signs& a, std::size_t a_step, const Signs& b,
                               std::size_t b_step, std::size_t k) {
  std::vector<int> sums(a_period * b_period);
  std::vector<bool> known(sums.size());
  for (std::size_t start = 0; start < sums.size(); ++start) {
    if (known[start]) continue;
    const auto x = [&](std::size_t i) { return (start / b_period + i * a_step) % a_period; };
    const auto y = [&](std::size_t i) { return (start + i * b_step) % b_period; };
    const auto term = [&](std::size_t i) { return a[x(i)] * b[y(i)]; };
    int sum = 0;
    for (std::size_t i = 0; i < k; ++i) sum += term(i);
    for (std::size_t i = 0; !known[x(i) * b_period + y(i)]; ++i) {
      known[x(i) * b_period + y(i)] = true;
      sums[x(i) * b_period + y(i)] = sum;
      sum += term(i + k) - term(i);
    }
  }
  return sums;
}

/// A and B repeat patterns of 0 and 1, so C is exact in every mode, and repeats too.
class Product {
 public:
  Product(Device& device, const Mode& mode, Sizes sizes, Transposes turn)
      : device_(device),
        mode_(mode),
        sizes_(sizes),
        a_shape_{sizes.m, sizes.k, turn.a},
        b_shape_{sizes.k, sizes.n, turn.b},
        matmul_(device, mode.types(), a_shape_, b_shape_),
        a_signs_(draw_ones(device.random(), a_period)),
        b_signs_(draw_ones(device.random(), b_period)),
        a_(repeated(mode.a.format, a_signs_, sizes.m * sizes.k)),
        b_(repeated(mode.b.format, b_signs_, sizes.k * sizes.n)),
        c_size_(sizes.m * sizes.n * mode.result_size()),
        c_(device.allocate(c_size_)),
        wanted_(device, first_columns()),
        stopwatch_(device) {
    if (mode.result) wanted_.read_as(*mode.result);
  }

  const Matmul& matmul() const { return matmul_; }

  Timing run(const cublasLtMatmulAlgo_t& algorithm) const {
    // NaNs, or integers beyond any sum.
    const auto poison = [&] {
      device_.api().cuMemsetD8Async(c_, mode_.result ? 0xff : 0x7f, c_size_, device_.stream());
    };
    const Timing timing =
        stopwatch_.time([&] { matmul_.enqueue(algorithm, a_.as(), b_.as(), c_.as()); }, poison);
    wanted_.expect_in("C", c_, c_size_);
    return timing;
  }

 private:
  DeviceMemory repeated(const SignFormat& format, const Signs& signs, std::size_t count) const {
    return Pattern(device_, format.encode(signs)).repeated(count * format.size);
  }

  Bytes encoded(const std::vector<int>& sums) const {
    if (mode_.result) return encode(Values(sums.begin(), sums.end()), *mode_.result);
    Bytes bytes(sums.size() * sizeof(int));
    std::memcpy(bytes.data(), sums.data(), bytes.size());
    return bytes;
  }

  /// As many of C's as differ.
  Bytes first_columns() const {
    const Bytes sums = encoded(
        sums_by_start(a_signs_, a_shape_.place(0, 1), b_signs_, b_shape_.place(1, 0), sizes_.k));
    const std::size_t size = mode_.result_size();
    const std::size_t columns = std::min(b_period, sizes_.n);
    Bytes bytes(columns * sizes_.m * size);
    for (std::size_t j = 0; j < columns; ++j) {
      std::uint8_t* column = &bytes[j * sizes_.m * size];
      const std::size_t y = b_shape_.place(0, j) % b_period;
      for (std::size_t i = 0; i < std::min(a_period, sizes_.m); ++i) {
        const std::size_t x = a_shape_.place(i, 0) % a_period;
        std::memcpy(column + i * size, &sums[(x * b_period + y) * size], size);
      }
      for (std::size_t i = a_period; i < sizes_.m; i += a_period) {
        std::memcpy(column + i * size, column, std::min(a_period, sizes_.m - i) * size);
      }
    }
    return bytes;
  }

  Device& device_;
  const Mode& mode_;
  Sizes sizes_;
  Matrix a_shape_;
  Matrix b_shape_;
  Matmul matmul_;
  Signs a_signs_;
  Signs b_signs_;
  DeviceMemory a_;
  DeviceMemory b_;
  std::size_t c_size_;
  DeviceMemory c_;
  Pattern wanted_;
  Stopwatch stopwatch_;
};

/// The largest product that fits the memory, and leaves time for a slower algorithm.
Sizes fitting_sizes(Device& device, const Mode& mode) {
  constexpr std::size_t largest_side = 8192;
  std::size_t side = 64;
  while (side < largest_side) {
    const std::size_t room = device.free_bytes() / 2;
    const Product product(device, mode, sizes_for(device, mode, side), mode.usually_fastest);
    const auto algorithms = product.matmul().algorithms(1);
    require(!algorithms.empty(), fmt::format("a cuBLASLt that has {} for this GPU", mode.name));
    const std::size_t tried = side;
    double seconds = std::min(product.run(algorithms[0]).host, product.run(algorithms[0]).host);
    for (; side < largest_side && 8 * seconds <= 0.6 * longest_run_seconds; seconds *= 8) {
      if (sizes_for(device, mode, 2 * side).bytes(mode) > room) break;
      side *= 2;
    }
    if (side == tried) break;
  }
  return sizes_for(device, mode, side);
}

/// A first run may have to load its kernel, or meet a stall. So brief and close ones get a second.
std::size_t fastest_of(std::size_t count, const std::function<Timing(std::size_t)>& run) {
  constexpr double close = 1.03;
  const auto seconds_of = [&run](std::size_t index) {
    const Timing timing = run(index);
    return summarize({&timing, 1}).value;
  };
  std::vector<double> seconds(count);
  for (std::size_t i = 0; i < count; ++i) seconds[i] = seconds_of(i);
  const double bound = std::max(close * std::ranges::min(seconds), brief_run_seconds / 2);
  for (std::size_t i = 0; i < count; ++i) {
    if (seconds[i] <= bound) seconds[i] = std::min(seconds[i], seconds_of(i));
  }
  return static_cast<std::size_t>(std::ranges::min_element(seconds) - seconds.begin());
}

/// Drops those that would be a long launch, to judge by a product of a part of the depth.
void drop_slow(std::vector<cublasLtMatmulAlgo_t>& algorithms, Device& device, const Mode& mode,
               Sizes sizes, Transposes turn) {
  const std::size_t depth = std::max(sizes.k / 16, std::min<std::size_t>(sizes.k, 256));
  const Product trial(device, mode, {sizes.m, sizes.n, depth}, turn);
  const double most =
      longest_run_seconds * static_cast<double>(depth) / static_cast<double>(sizes.k);
  std::erase_if(algorithms, [&](const cublasLtMatmulAlgo_t& algorithm) {
    try {
      // A first run may have to load its kernel.
      return trial.run(algorithm).host > most && trial.run(algorithm).host > most;
    } catch (const CallFailure&) {
      return true;
    }
  });
}

/// A GPU that reaches its power limit lowers its clock for a while. So the samples follow a rest,
/// and are taken again if their median is well behind the fastest run.
Measurement rested_duration(const std::function<Timing()>& run, const Effort& effort) {
  constexpr int most_attempts = 3;
  constexpr double close = 1.005;
  double fastest = std::numeric_limits<double>::infinity();
  const auto watched = [&] {
    const Timing timing = run();
    fastest = std::min(fastest, summarize({&timing, 1}).value);
    return timing;
  };
  Measurement best;
  for (int i = 0; i < most_attempts && (i == 0 || best.value > close * fastest); ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(60));
    Measurement next = sample(watched, effort);
    if (i == 0 || next.value < best.value) best = std::move(next);
  }
  return best;
}

/// Empty if the library has no algorithm for these transposes.
std::optional<Measurement> measure_turn(Device& device, const Mode& mode, Sizes sizes,
                                        Transposes turn) {
  const Product product(device, mode, sizes, turn);
  const auto offered =
      product.matmul().algorithms(device.level() == Level::full ? 16 : mode.algorithms);
  // The sizes were fitted to the first algorithm for the usual transposes.
  const bool has_fitted = !offered.empty() && turn == mode.usually_fastest;
  std::vector algorithms(offered.begin() + (has_fitted ? 1 : 0), offered.end());
  if (!algorithms.empty()) drop_slow(algorithms, device, mode, sizes, turn);
  if (has_fitted) algorithms.insert(algorithms.begin(), offered[0]);
  if (algorithms.empty()) return std::nullopt;
  const auto run = [&](std::size_t index) { return product.run(algorithms[index]); };
  const std::size_t best = fastest_of(algorithms.size(), run);
  // Doubles stay below the power limit, but their onset makes the GPU lower its clock by up to 3%
  // for half a second or more.
  constexpr double seconds_to_settle = 1.2;
  const bool is_double = mode.result == Precision::fp64;
  const bool settles = is_double && device.level() != Level::smoke;
  const bool rests = !is_double && device.level() != Level::full;
  for (const HostTimer timer; settles && timer.seconds() < seconds_to_settle;) run(best);
  const auto chosen = [&] { return run(best); };
  const Effort effort = figure_effort(device.level());
  Measurement figure = as_rate(rests ? rested_duration(chosen, effort) : sample(chosen, effort),
                               sizes.operations(), mode.result ? "FLOP/s" : "OP/s");
  figure.settings = {{"m", sizes.m}, {"n", sizes.n}, {"k", sizes.k}};
  figure.notes.push_back(
      fmt::format("the fastest is algorithm {} of {}, with transposes {}{}; the inputs are 0 and 1",
                  best + 1, algorithms.size(), letter_of(turn.a), letter_of(turn.b)));
  return figure;
}

Measurement measure_gemm(Device& device, const Mode& mode) {
  device.require_capability(mode.least_capability);
  const Sizes sizes = fitting_sizes(device, mode);
  std::vector<Transposes> turns{mode.usually_fastest};
  // Inputs of 8 bits reach the tensor cores only as TN.
  if (device.level() == Level::full && mode.a.format.size > 1) turns = {nn, tn, nt};
  Measurement best;
  for (const Transposes turn : turns) {
    auto figure = measure_turn(device, mode, sizes, turn);
    if (figure && figure->value > best.value) best = std::move(*figure);
  }
  require(best.value > 0, fmt::format("a cuBLASLt that has {} for this GPU", mode.name));
  return best;
}

void declare(BenchRegistry& registry) {
  for (const Mode& mode : modes) {
    const std::string name = fmt::format("gemm/{}", mode.name);
    add_benchmark(registry, name, [&mode](Device& device) { return measure_gemm(device, mode); });
    // The first question about a type has the library load what it has for it.
    registry.ahead_of(name, [&mode](Device& device) {
      device.require_capability(mode.least_capability);
      const Transposes turn = mode.usually_fastest;
      const Matmul matmul(device, mode.types(), {512, 512, turn.a}, {512, 512, turn.b});
      matmul.algorithms(mode.algorithms);
    });
  }
}

const BenchRegistration registration(declare);

}  // namespace
}  // namespace clvet::cuda::cublas::gemm_rate_cases
