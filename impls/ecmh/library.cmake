# ecmh_setup: the curves, their tables and the random generator, without any kernel. Every family
# that uses the templates of arithmetic/ includes this file.
include_guard(GLOBAL)

set(sources base_arithmetic.cpp constants.cpp curves.cpp linear_maps.cpp masks.cpp setup.cpp tuning.cpp)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
add_library(ecmh_setup STATIC ${sources})
target_link_libraries(ecmh_setup PUBLIC msb_cpu msb_interface)
if(MSB_SANITIZE)
  target_compile_definitions(ecmh_setup PRIVATE MSB_ECMH_COMPACT)
  target_compile_options(ecmh_setup PRIVATE -O1)
endif()
