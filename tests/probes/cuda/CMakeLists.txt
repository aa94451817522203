if(CLVET_HAVE_CUDA)
  clvet_tests(LINKS clvet_doctor)
endif()
