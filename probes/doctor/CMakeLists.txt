clvet_library(clvet_doctor LINKS clvet_runner)
