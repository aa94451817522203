clvet_tests(LINKS clvet_protocol)
