clvet_library(clvet_verdict LINKS clvet_text)
