clvet_tests()
target_sources(test_suites_opencl_compiler
               PRIVATE "${PROJECT_SOURCE_DIR}/suites/opencl/compiler/spirv_assembler.cpp")
