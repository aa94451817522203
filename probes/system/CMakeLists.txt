clvet_library(clvet_system LINKS clvet_report)
set_source_files_properties(host.cpp PROPERTIES COMPILE_DEFINITIONS
                            CLVET_TRIPLET="${CLVET_TRIPLET}")
