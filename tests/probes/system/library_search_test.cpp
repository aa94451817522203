#include <boost/test/unit_test.hpp>

#include <algorithm>

#include "probes/system/files.hpp"
#include "probes/system/library_search.hpp"
#include "probes/system/loader_rules.hpp"
#include "suites/framework/random.hpp"
#include "tests/harness/sandbox.hpp"

namespace clvet::testing {

BOOST_FIXTURE_TEST_SUITE(library_search_test, Sandbox)

BOOST_AUTO_TEST_CASE(the_closure_holds_the_files_that_the_linker_loads) {
  const std::vector<Dependency> closure = LibrarySearch({}).closure(system_library("pocl"));
  const Finished ldd = finish(start({"ldd", closure.at(0).file.path}));
  BOOST_TEST(closure.size() > 3U);
  for (const Dependency& each : closure) {
    BOOST_TEST(each.file.usable(), each.name);
    const bool is_named = each.needed_by.empty() || contains(ldd.out, base_name(each.file.path));
    BOOST_TEST(is_named, each.name << " is not in " << ldd.out);
  }
}

BOOST_AUTO_TEST_CASE(the_library_path_comes_first_and_hides_the_rest) {
  const std::string real = LibrarySearch::distribution_file("libm.so.6");
  write_file(path("a/libm.so.6"), read_file(real));
  const Dependency found =
      LibrarySearch({{{"LD_LIBRARY_PATH", "/nonexistent;" + path("a")}}}).find("libm.so.6");
  BOOST_TEST(found.file.path == path("a/libm.so.6"));
  BOOST_TEST(found.file.soname == "libm.so.6");
  BOOST_TEST(real_path(found.hidden) == real_path(real));
}

BOOST_AUTO_TEST_CASE(folders_of_glibc_hwcaps_are_searched_as_the_linker_searches_them) {
  const std::string library = read_file(LibrarySearch::distribution_file("libm.so.6"));
  std::vector<std::string> paths{path("a/libm.so.6")};
  for (const std::string level : {"x86-64-v9", "x86-64-v2", "x86-64-v3", "power9", "z13"}) {
    paths.insert(paths.end() - 1, path("a/glibc-hwcaps/" + level + "/libm.so.6"));
  }
  for (const std::string& each : paths) write_file(each, library);
  environment["LD_LIBRARY_PATH"] = path("a");
  const Finished ldd = finish(start({"ldd", LibrarySearch::distribution_file("libstdc++.so.6")}));
  const std::string found =
      LibrarySearch({{{"LD_LIBRARY_PATH", path("a")}}}).find("libm.so.6").file.path;
  BOOST_TEST(contains(ldd.out, "=> " + found + " "), found << " is not in " << ldd.out);
  BOOST_TEST(searched_folder_of(found) == path("a"));

  // A cache lists every level, whether or not it suits the processor.
  std::vector<std::uint32_t> words{static_cast<std::uint32_t>(paths.size()), 0, 0, 0, 0, 0, 0};
  const auto strings_at = static_cast<std::uint32_t>(48 + 24 * paths.size());
  std::string strings = std::string("libm.so.6") + '\0';
  for (const std::string& each : paths) {
    words.insert(words.end(),
                 {0, strings_at, strings_at + static_cast<std::uint32_t>(strings.size()), 0, 0, 0});
    strings += each + '\0';
  }
  const std::string entries(reinterpret_cast<const char*>(words.data()), words.size() * 4);
  write_file(path("cache"), "glibc-ld.so.cache1.1" + entries + strings);
  BOOST_TEST(LibrarySearch({}, path("cache")).find("libm.so.6").file.path == found);
}

BOOST_AUTO_TEST_CASE(a_damaged_cache_leaves_the_distributions_folders) {
  write_file(path("cache"), "glibc-ld.so.cache1.1" + std::string(200, '\xff'));
  BOOST_TEST(LibrarySearch({}, path("cache")).find("libm.so.6").file.usable());
}

BOOST_AUTO_TEST_CASE(no_damage_to_a_library_ends_the_reader) {
  const std::string whole = read_file(LibrarySearch::distribution_file("libOpenCL.so.1"));
  Random random(1, "damage");
  int defects = 0;
  for (int round = 0; round < 300; ++round) {
    std::string bytes = whole;
    for (const std::uint32_t number : random.integers<std::uint32_t>(60)) {
      // The headers are at the two ends.
      const std::size_t offset = (number >> 9U) % 2048;
      bytes[(number & 256U) != 0 ? offset : bytes.size() - 1 - offset] = static_cast<char>(number);
    }
    write_file(path("damaged.so"), bytes);
    defects += read_elf(path("damaged.so")).usable() ? 0 : 1;
  }
  BOOST_TEST(defects > 0);
}

BOOST_AUTO_TEST_CASE(a_loaders_rules_are_read_from_its_strings) {
  using namespace std::string_view_literals;
  const LoaderRules debian = loader_rules_of(LibrarySearch::distribution_file("libOpenCL.so.1"));
  BOOST_TEST((debian.is_ocl_icd && debian.reads("OPENCL_VENDOR_PATH")));
  BOOST_TEST(debian.vendors_folder == "/etc/OpenCL/vendors");
  const LoaderRules toolkit =
      loader_rules_in("\0/etc/OpenCL/vendors/\0OCL_ICD_FILENAMES\0OCL_ICD_VENDORS\0"sv);
  BOOST_TEST((toolkit.needs_final_slash() && toolkit.reads("OCL_ICD_FILENAMES")));
  BOOST_TEST(!toolkit.reads("OPENCL_VENDOR_PATH"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace clvet::testing
