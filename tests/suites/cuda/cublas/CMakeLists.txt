if(CLVET_HAVE_CUBLAS)
  clvet_tests()
endif()
