clvet_tests(LINKS clvet_views)
