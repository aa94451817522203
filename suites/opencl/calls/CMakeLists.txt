clvet_library(clvet_opencl_calls LINKS clvet_framework Threads::Threads)
target_include_directories(clvet_opencl_calls SYSTEM PUBLIC "${OPENCL_INCLUDE_DIR}")
