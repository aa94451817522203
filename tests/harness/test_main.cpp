// The entry point of every test program. It exits 77 if a test was skipped and none failed.
#define BOOST_TEST_MODULE clvet
#define BOOST_TEST_NO_MAIN
#include <boost/test/unit_test.hpp>

#include <iostream>

namespace {

namespace ut = boost::unit_test;

struct SkipObserver : ut::test_observer {
  bool skipped = false;

  /// After Boost's own: one that starts before them fails the set-up in Boost 1.74.
  int priority() override { return 9; }

  void test_unit_skipped(const ut::test_unit& unit, ut::const_string reason) override {
    // Those that the command line leaves out come here too.
    if (!unit.is_enabled()) return;
    skipped = true;
    std::cout << unit.full_name() << " is skipped: " << reason << '\n';
  }
} observer;

}  // namespace

int main(int argc, char** argv) {
  const auto start = [] {
    ut::framework::register_observer(observer);
    return init_unit_test();
  };
  const int status = ut::unit_test_main(start, argc, argv);
  return status == 0 && observer.skipped ? 77 : status;
}
