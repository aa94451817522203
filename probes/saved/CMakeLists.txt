clvet_library(clvet_saved LINKS clvet_verdict nlohmann_json::nlohmann_json)
