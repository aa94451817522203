// The right answers of OpenCL C's "Common Functions" and "Geometric Functions".
#pragma once

#include "suites/reference/math/rule.hpp"

namespace clvet::reference::math::formula {

Answers clamp(const Arguments& x);
Answers degrees(const Arguments& x);
Answers max(const Arguments& x);
Answers min(const Arguments& x);
Answers mix(const Arguments& x);
Answers radians(const Arguments& x);
Answers sign(const Arguments& x);
Answers smoothstep(const Arguments& x);
Answers step(const Arguments& x);

Answers cross(const Arguments& x);
Answers distance(const Arguments& x);
Answers dot(const Arguments& x);
Answers length(const Arguments& x);
Answers normalize(const Arguments& x);
Answers fast_distance(const Arguments& x);
Answers fast_length(const Arguments& x);
Answers fast_normalize(const Arguments& x);

}  // namespace clvet::reference::math::formula
