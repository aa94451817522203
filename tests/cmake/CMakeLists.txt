# A real file, checked as if its target linked nothing.
add_test(NAME cmake/an_include_from_a_folder_that_is_not_linked_is_refused
         COMMAND "${CMAKE_COMMAND}" "-DFILES=${PROJECT_SOURCE_DIR}/probes/views/formats.hpp"
                 -DFOLDERS=probes/views -P "${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake")
set_tests_properties(cmake/an_include_from_a_folder_that_is_not_linked_is_refused
                     PROPERTIES PASS_REGULAR_EXPRESSION "Error.*probes/report/report.hpp")
