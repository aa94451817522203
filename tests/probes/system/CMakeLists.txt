clvet_tests(LINKS clvet_system)
