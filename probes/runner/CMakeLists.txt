clvet_library(clvet_runner LINKS clvet_protocol Threads::Threads)
set_source_files_properties(supervisor.cpp PROPERTIES COMPILE_DEFINITIONS
                            CLVET_PROBE_DIR="${CLVET_PROBE_DIR}")
