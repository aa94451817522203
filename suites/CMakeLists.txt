add_subdirectory(framework)
add_subdirectory(reference)
add_subdirectory(opencl)
