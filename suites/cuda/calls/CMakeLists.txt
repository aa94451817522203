clvet_library(clvet_cuda_calls LINKS clvet_framework clvet_cuda_headers Threads::Threads
                                     ${CMAKE_DL_LIBS})
