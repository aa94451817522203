// Many bugs planted in kernels' sources at once, which costs two runs of clvet and not two each.
#pragma once

#include <string>
#include <vector>

namespace clvet::testing {

struct Rewrite {
  /// What a driver with this bug does wrong.
  std::string bug;
  /// The case that must fail, and a part of its message.
  std::string name;
  std::string evidence;
  /// Neither may hold a double quote, and `right` must not occur in another rewrite's case.
  std::string right;
  std::string wrong;
};

/// Each case passes on pocl, and builds but fails with its evidence once the sources are rewritten.
void expect_rewrites_caught(const std::vector<Rewrite>& rewrites);

}  // namespace clvet::testing
