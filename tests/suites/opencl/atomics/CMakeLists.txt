clvet_tests(LINKS clvet_reference)
