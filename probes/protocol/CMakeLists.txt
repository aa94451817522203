clvet_library(clvet_protocol LINKS clvet_report clvet_system ${CMAKE_DL_LIBS})
