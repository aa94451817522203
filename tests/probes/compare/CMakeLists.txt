clvet_tests(LINKS clvet_compare)
