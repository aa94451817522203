clvet_library(clvet_compare LINKS clvet_report)
