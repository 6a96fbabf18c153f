add_library(msb_interface INTERFACE)
target_include_directories(msb_interface INTERFACE include)
install(DIRECTORY include DESTINATION ${MSB_INSTALL_DIR})
