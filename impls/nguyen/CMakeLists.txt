include(../accumulator/library.cmake)

msb_add_crate(msb_blst FOLDER crate LIBRARY msb_blst)
if(msb_blst_PROBLEM)
  msb_add_plugin(nguyen SOURCES plugin.cpp ANSWERS answers.txt)
  target_compile_definitions(nguyen PRIVATE "MSB_BLST_PROBLEM=\"${msb_blst_PROBLEM}\"")
  return()
endif()

# The crate holds blst's C header too, and only cargo knows where it put the crate.
execute_process(COMMAND ${MSB_CARGO} metadata --locked --format-version 1 --manifest-path
                        ${CMAKE_CURRENT_SOURCE_DIR}/crate/Cargo.toml
                OUTPUT_VARIABLE packages COMMAND_ERROR_IS_FATAL ANY)
if(NOT packages MATCHES "\"manifest_path\":\"([^\"]*/blst[^\"/]*)/Cargo.toml\"")
  message(FATAL_ERROR "cargo metadata does not say where the blst crate is")
endif()
target_include_directories(msb_blst SYSTEM INTERFACE ${CMAKE_MATCH_1}/blst/bindings)
string(REGEX MATCH "\"name\":\"blst\",\"version\":\"([^\"]*)\"" found "${packages}")
set(blst_version ${CMAKE_MATCH_1})

msb_add_plugin(nguyen SOURCES plugin.cpp curve.cpp polynomial.cpp setup.cpp state.cpp
               ANSWERS answers.txt LIBRARIES msb_accumulator msb_blst)
target_compile_definitions(nguyen PRIVATE "MSB_BLST_VERSION=\"${blst_version}\"")
