// What `clvet report` runs beside the smoke level: a part of every suite, which fits in a minute on
// two cores. It is the same on every machine, so that the reports of many can be compared.
#pragma once

#include <array>

namespace clvet {

inline constexpr std::array sampled_cases{
    "api/consistency",
    "api/extension",
    "api/limit",
    "api/query/device",
    "atomics/atomic_add",
    "atomics/atomic_cmpxchg",
    "atomics/atomic_fetch_add/*/int",
    "atomics/order/message/release-acquire/global",
    "buffers",
    "compiler/binary",
    "compiler/link",
    "compiler/macro",
    "compiler/spir-v/loop",
    "compiler/statements",
    "conversions/*/float",
    "conversions/convert_float/half",
    "conversions/convert_int_sat/half",
    "conversions/vload_half/global",
    "events",
    "images/*/2d",
    "integer/*/int",
    "kernels/barrier",
    "kernels/local",
    "kernels/printf/conversion",
    "math/*/float",
    "math/add/half",
    "math/divide/half",
    "math/exp/half",
    "math/fma/half",
    "math/log/half",
    "math/multiply/half",
    "math/sin/half",
    "math/sqrt/half",
    "math/divide/double",
    "math/exp/double",
    "math/sin/double",
    "subgroups/query",
    "subgroups/sub_group_any",
    "subgroups/sub_group_ballot",
    "subgroups/sub_group_barrier/local-fence",
    "subgroups/sub_group_broadcast/int",
    "subgroups/sub_group_reduce_add/float",
    "subgroups/sub_group_reduce_add/half",
    "subgroups/sub_group_scan_inclusive_add/int",
    "subgroups/sub_group_shuffle/int",
    "subgroups/work_group_reduce_add/int",
    "svm",
    "cuda",
    "cublas/gemm",
    "cudnn/convolution/forward/any",
};

inline constexpr std::array sampled_benchmarks{
    "compute/fp16",          "compute/fp32",
    "compute/fp64",          "memory/global/read",
    "transfer/write-pinned", "transfer/read-pinned",
    "latency/roundtrip",     "mandelbrot/copy-by-host-clock",
};

}  // namespace clvet
