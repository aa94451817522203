# Archives, where there are any: the probe must start whatever the search path holds, and must not
# lend its GMP to a driver.
find_path(MPFR_INCLUDE_DIR mpfr.h REQUIRED)
find_library(MPFR_LIBRARY NAMES libmpfr.a mpfr REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)

clvet_library(clvet_math_reference LINKS clvet_reference "${MPFR_LIBRARY}" "${GMP_LIBRARY}")
target_include_directories(clvet_math_reference SYSTEM PUBLIC "${MPFR_INCLUDE_DIR}")
