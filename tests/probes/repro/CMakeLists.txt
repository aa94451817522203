clvet_tests(LINKS clvet_repro)
