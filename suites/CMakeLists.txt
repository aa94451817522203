add_subdirectory(framework)
add_subdirectory(opencl)
