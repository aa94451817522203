clvet_api(opencl)
