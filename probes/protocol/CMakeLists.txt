clvet_library(clvet_protocol LINKS clvet_saved clvet_system ${CMAKE_DL_LIBS})
