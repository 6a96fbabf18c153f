# Crates are optional: without a cargo that can build them, their plugins list what to install.
option(MSB_REQUIRE_CRATES "Stop if a crate cannot be built" OFF)
set(MSB_CARGO_TARGET_DIR ${PROJECT_SOURCE_DIR}/build/cargo
    CACHE PATH "Where cargo builds. Crates do not depend on the C++ options, so builds share it")
set(oldest_rust 1.85) # A crate may ask for more with its rust-version.
find_program(MSB_CARGO cargo HINTS $ENV{HOME}/.cargo/bin NO_CMAKE_FIND_ROOT_PATH)

function(msb_crate_problem manifest missing out)
  set(${out} "" PARENT_SCOPE)
  if(CMAKE_CROSSCOMPILING)
    set(${out} "needs a native build, as crates are not cross-compiled" PARENT_SCOPE)
    return()
  endif()
  set(version 0)
  if(MSB_CARGO)
    execute_process(COMMAND ${MSB_CARGO} --version OUTPUT_VARIABLE version ERROR_QUIET)
    string(REGEX MATCH "[0-9]+\\.[0-9]+" version "${version} 0.0")
  endif()
  file(READ ${manifest} text)
  if(text MATCHES "\nrust-version = \"([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_GREATER oldest_rust)
    set(oldest_rust ${CMAKE_MATCH_1})
  endif()
  if(version VERSION_LESS oldest_rust)
    list(PREPEND missing "cargo ${oldest_rust} or later (cargo-web on Debian 12)")
  endif()
  if(missing)
    list(JOIN missing ", " missing)
    set(${out} "install ${missing}, then delete build/" PARENT_SCOPE)
    return()
  endif()
  execute_process(COMMAND ${MSB_CARGO} fetch --locked --manifest-path ${manifest}
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${out} "cargo could not download its crates; connect, then delete build/" PARENT_SCOPE)
  endif()
endfunction()

# msb_add_crate(NAME FOLDER dir LIBRARY name [RUSTFLAGS text] [MISSING package...])
# Makes the target NAME from the staticlib LIBRARY of the crate in FOLDER. MISSING lists the tools
# that the caller did not find. If the crate cannot be built there is no target, and NAME_PROBLEM
# says why, in words for Impl::unavailable.
function(msb_add_crate name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;LIBRARY;RUSTFLAGS" "MISSING")
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER})
  msb_crate_problem(${folder}/Cargo.toml "${arg_MISSING}" problem)
  set(${name}_PROBLEM "${problem}" PARENT_SCOPE)
  if(problem AND MSB_REQUIRE_CRATES)
    message(FATAL_ERROR "${name}: ${problem}")
  elseif(problem)
    message(STATUS "Leaving ${name} out: ${problem}")
    return()
  endif()

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/*.rs)
  set(built ${MSB_CARGO_TARGET_DIR}/${name}/release/lib${arg_LIBRARY}.a)
  set(archive ${CMAKE_CURRENT_BINARY_DIR}/lib${name}.a)
  # Without CC and CXX, so that a build with another compiler does not make cargo start again.
  add_custom_command(
    OUTPUT ${archive}
    COMMAND ${CMAKE_COMMAND} -E env --unset=CC --unset=CXX "RUSTFLAGS=${arg_RUSTFLAGS}" ${MSB_CARGO}
            build --quiet --release --locked --manifest-path ${folder}/Cargo.toml --target-dir
            ${MSB_CARGO_TARGET_DIR}/${name}
    COMMAND ${CMAKE_COMMAND} -E copy ${built} ${archive}
    DEPENDS ${sources} ${folder}/Cargo.toml ${folder}/Cargo.lock
    VERBATIM)
  add_custom_target(${name}_archive DEPENDS ${archive})
  add_library(${name} INTERFACE)
  add_dependencies(${name} ${name}_archive)
  target_link_libraries(${name} INTERFACE ${archive} Threads::Threads ${CMAKE_DL_LIBS} m)
endfunction()
