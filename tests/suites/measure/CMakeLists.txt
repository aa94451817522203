clvet_tests(LINKS clvet_measure)
