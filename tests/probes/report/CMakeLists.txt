clvet_tests(LINKS clvet_report)
