if(CLVET_HAVE_CUBLAS)
  clvet_library(clvet_cuda_cublas OBJECT LINKS clvet_cuda_harness)
endif()
