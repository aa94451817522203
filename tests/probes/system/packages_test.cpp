#include <boost/test/unit_test.hpp>

#include <filesystem>

#include "probes/system/host.hpp"
#include "probes/system/packages.hpp"
#include "tests/harness/sandbox.hpp"

using namespace clvet;
using namespace clvet::testing;

BOOST_AUTO_TEST_SUITE(packages_test)

BOOST_AUTO_TEST_CASE(the_owner_is_the_package_of_that_very_file_and_architecture) {
  const Sandbox sandbox;
  for (const std::string architecture : {"amd64", "i386"}) {
    const std::string library = sandbox.path(architecture + "/libx.so.1");
    write_file(library + ".0", "");
    std::filesystem::create_symlink("libx.so.1.0", library);
    write_file(sandbox.path("dpkg/info/libx:" + architecture + ".list"), "/.\n" + library + "\n");
  }
  write_file(sandbox.path("local/libx.so.1"), "");
  write_file(sandbox.path("dpkg/status"),
             "Package: libx\nArchitecture: amd64\nVersion: 1.0-1\n\n"
             "Package: libx\nArchitecture: i386\nVersion: 1.0-1+b1\n\n");

  const PackageOwners owners({"libx.so.1"}, sandbox.path("dpkg"));
  BOOST_TEST(owners.owner_of(sandbox.path("amd64/libx.so.1.0")) == "libx 1.0-1");
  BOOST_TEST(owners.owner_of(sandbox.path("i386/libx.so.1")) == "libx 1.0-1+b1");
  BOOST_TEST(owners.owner_of(sandbox.path("local/libx.so.1")) == "");
}

BOOST_AUTO_TEST_CASE(a_namesake_in_a_likely_package_does_not_hide_the_owner) {
  const Sandbox sandbox;
  for (const std::string package : {"x-opencl-icd", "other"}) {
    write_file(sandbox.path(package + "/libx.so"), "");
    write_file(sandbox.path("dpkg/info/" + package + ".list"),
               sandbox.path(package + "/libx.so\n"));
  }
  write_file(sandbox.path("dpkg/status"),
             "Package: other\nVersion: 2\n\nPackage: x-opencl-icd\nVersion: 1\n\n");

  const PackageOwners owners({"libx.so"}, sandbox.path("dpkg"));
  BOOST_TEST(owners.owner_of(sandbox.path("x-opencl-icd/libx.so")) == "x-opencl-icd 1");
  BOOST_TEST(owners.owner_of(sandbox.path("other/libx.so")) == "other 2");
}

BOOST_AUTO_TEST_CASE(triplets_have_debians_architecture_names) {
  BOOST_TEST(architecture_of("x86_64-linux-gnu") == "amd64");
  BOOST_TEST(architecture_of("arm-linux-gnueabihf") == "armhf");
  BOOST_TEST(architecture_of("arm-linux-gnueabi") == "armel");
  BOOST_TEST(architecture_of("powerpc64le-linux-gnu") == "ppc64el");
  BOOST_TEST(architecture_of("s390x-linux-gnu") == "s390x");
}

BOOST_AUTO_TEST_SUITE_END()
