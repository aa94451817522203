if(CLVET_HAVE_CUDNN)
  clvet_library(clvet_cuda_cudnn OBJECT LINKS clvet_cuda_harness)
endif()
