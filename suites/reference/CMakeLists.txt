clvet_library(clvet_reference)
add_subdirectory(math)
add_subdirectory(tensors)
