clvet_tests()
