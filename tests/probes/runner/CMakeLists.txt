clvet_tests(LINKS clvet_runner)
