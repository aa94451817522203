clvet_library(clvet_runner LINKS clvet_protocol Threads::Threads)
