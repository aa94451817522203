clvet_tests(LINKS clvet_text)
