clvet_tests(LINKS clvet_views clvet_protocol)

# scripts/fuzz builds this one, with clang.
add_executable(clvet-fuzz EXCLUDE_FROM_ALL main.cpp readers.cpp)
target_link_libraries(clvet-fuzz PRIVATE clvet_views clvet_protocol)
target_link_options(clvet-fuzz PRIVATE -fsanitize=fuzzer)
