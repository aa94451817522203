clvet_library(clvet_text LINKS clvet_report)
