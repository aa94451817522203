#include "suites/cuda/harness/suite.hpp"

template class clvet::BasicRegistry<clvet::cuda::Device>;
