clvet_library(clvet_cli LINKS clvet_views clvet_doctor clvet_runner)
target_include_directories(clvet_cli SYSTEM PRIVATE "${CLI11_INCLUDE_DIR}")
target_compile_definitions(clvet_cli PRIVATE CLVET_VERSION="${PROJECT_VERSION}")
clvet_program(clvet bin LINKS clvet_cli)
