// libFuzzer's entry point. CLVET_FUZZ names the reader.
#include <cstdint>
#include <cstdlib>
#include <map>

#include "tests/fuzz/readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clvet::testing;
  static const auto exercise = std::map<std::string, bool (*)(const std::string&)>{
      {"report", exercise_report},
      {"journal", exercise_journal},
      {"expectations", exercise_expectations},
      {"message",
       exercise_message}}.at(std::getenv("CLVET_FUZZ"));
  exercise({data, data + size});
  return 0;
}
