add_library(msb_interface INTERFACE)
target_include_directories(msb_interface INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
                                                   $<INSTALL_INTERFACE:${MSB_INSTALL_DIR}/include>)
install(DIRECTORY include DESTINATION ${MSB_INSTALL_DIR})

find_package(benchmark REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

pkg_check_modules(harness_b2 REQUIRED IMPORTED_TARGET libb2)

file(GLOB sources CONFIGURE_DEPENDS core/*.cpp library/*.cpp)
list(FILTER sources EXCLUDE REGEX "/api\\.cpp$")
add_library(msb_core STATIC ${sources})
target_include_directories(msb_core PUBLIC .)
target_link_libraries(msb_core PUBLIC msb_interface Threads::Threads ${CMAKE_DL_LIBS}
                      PRIVATE PkgConfig::harness_b2)

# It finds the plugins beside itself.
add_library(msetbench SHARED library/api.cpp)
target_link_libraries(msetbench PUBLIC msb_interface PRIVATE msb_core)
target_link_options(msetbench PRIVATE
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/library/library.map)
set_target_properties(msetbench PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The CMake package: msetbench::plugin is the headers, and msetbench::library the C library.
set_target_properties(msb_interface PROPERTIES EXPORT_NAME plugin)
set_target_properties(msetbench PROPERTIES EXPORT_NAME library)
install(TARGETS msetbench msb_interface EXPORT msetbench DESTINATION ${MSB_INSTALL_DIR})
install(EXPORT msetbench NAMESPACE msetbench:: FILE msetbenchConfig.cmake DESTINATION msetbench/cmake)
export(EXPORT msetbench NAMESPACE msetbench:: FILE ${PROJECT_BINARY_DIR}/cmake/msetbenchConfig.cmake)
include(CMakePackageConfigHelpers)
set(version_file ${PROJECT_BINARY_DIR}/cmake/msetbenchConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY AnyNewerVersion)
install(FILES ${version_file} DESTINATION msetbench/cmake)

file(GLOB sources CONFIGURE_DEPENDS runner/check/*.cpp runner/digest/*.cpp runner/measure/*.cpp)
add_library(msb_harness STATIC ${sources})
target_include_directories(msb_harness PUBLIC runner)
target_link_libraries(msb_harness PUBLIC msb_core)

file(GLOB commands CONFIGURE_DEPENDS runner/commands/*.cpp)
# They only parse and print, and optimising the JSON library takes most of their build time.
set_source_files_properties(${commands} PROPERTIES COMPILE_OPTIONS -O0)
set_source_files_properties(runner/commands/probe.cpp PROPERTIES COMPILE_OPTIONS -O1)
add_executable(msetbench-runner runner/main.cpp ${commands})
target_link_libraries(msetbench-runner PRIVATE msb_harness benchmark::benchmark
                                               nlohmann_json::nlohmann_json)
target_compile_definitions(
  msetbench-runner
  PRIVATE MSB_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
          MSB_BUILD_TYPE="${CMAKE_BUILD_TYPE}" MSB_SANITIZED=$<BOOL:${MSB_SANITIZE}>
          MSB_BENCHMARK_VERSION="${benchmark_VERSION}")
set_target_properties(msetbench-runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS msetbench-runner DESTINATION ${MSB_INSTALL_DIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/configs ${PROJECT_SOURCE_DIR}/results DESTINATION msetbench)

msb_add_test(library_test SOURCES harness/library_test.cpp LIBRARIES msetbench)
msb_add_test(harness_test SOURCES harness/leakage_test.cpp harness/loader_test.cpp harness/pool_test.cpp harness/memory_test.cpp
             harness/sampler_test.cpp harness/statistics_test.cpp LIBRARIES msb_harness)
