# What the accumulator families share. Each includes this file, so any one builds alone.
find_package(OpenSSL 3 REQUIRED)
if(NOT TARGET msb_accumulator)
  add_library(msb_accumulator STATIC ${CMAKE_CURRENT_LIST_DIR}/hash.cpp
                                     ${CMAKE_CURRENT_LIST_DIR}/saved.cpp)
  target_include_directories(msb_accumulator PUBLIC ${PROJECT_SOURCE_DIR}/impls)
  target_link_libraries(msb_accumulator PUBLIC msb_interface OpenSSL::Crypto)
endif()
