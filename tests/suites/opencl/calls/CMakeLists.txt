clvet_tests(LINKS clvet_opencl_calls)
