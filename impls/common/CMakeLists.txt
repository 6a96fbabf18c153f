add_library(msb_sdk STATIC describe.cpp)
target_include_directories(msb_sdk PUBLIC ${PROJECT_SOURCE_DIR}/impls)
target_link_libraries(msb_sdk PUBLIC msb_interface)
