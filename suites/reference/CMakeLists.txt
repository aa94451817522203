clvet_library(clvet_reference LINKS clvet_framework)
add_subdirectory(math)
add_subdirectory(tensors)
