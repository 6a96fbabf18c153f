# msb_add_plugin(NAME SOURCES file... ANSWERS file... [LIBRARIES target...])
# Builds plugins/NAME.so, with the text of the ANSWERS files inside it.
function(msb_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;ANSWERS;LIBRARIES")
  list(TRANSFORM arg_ANSWERS PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set(embedded ${CMAKE_CURRENT_BINARY_DIR}/${name}_answers.cpp)
  set(script ${PROJECT_SOURCE_DIR}/cmake/EmbedAnswers.cmake)
  add_custom_command(
    OUTPUT ${embedded}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${arg_ANSWERS}" -DOUTPUT=${embedded} -P ${script}
    DEPENDS ${arg_ANSWERS} ${script}
    VERBATIM)

  add_library(${name} MODULE ${arg_SOURCES} ${embedded})
  target_link_libraries(${name} PRIVATE msb_sdk ${arg_LIBRARIES})
  # Weak symbols of the standard library stay private too, so that no plugin ends up calling
  # another's copy, which may be compiled for a wider instruction set.
  target_link_options(${name} PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/plugin.map)
  if(NOT MSB_SANITIZE) # The sanitizers' symbols come from the runner.
    target_link_options(${name} PRIVATE LINKER:--no-undefined)
  endif()
  set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY
                                                     ${PROJECT_BINARY_DIR}/plugins)
  install(TARGETS ${name} DESTINATION ${MSB_INSTALL_DIR}/plugins)
endfunction()

# msb_add_test(NAME SOURCES file... [LIBRARIES target...])
# Builds a GoogleTest program for ctest. The sources are relative to tests/native.
function(msb_add_test name)
  if(NOT MSB_TESTS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  list(TRANSFORM arg_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/tests/native/)
  add_executable(${name} EXCLUDE_FROM_ALL ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE GTest::gtest_main ${arg_LIBRARIES})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests/native)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  add_dependencies(native-tests ${name})
  add_test(NAME ${name} COMMAND ${name})
endfunction()
