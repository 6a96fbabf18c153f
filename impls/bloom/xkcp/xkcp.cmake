# Makes the target msb_xkcp: XKCP's sponge, once for each back end, as msb_xkcp_sponge_NAME.
#
# The build script of xkcp-sys fixes one back end for the build machine's target features. To choose
# at run time, the XKCP sources in that crate are compiled here instead, unchanged.
set(manifest ${CMAKE_CURRENT_LIST_DIR}/Cargo.toml)
add_library(msb_xkcp INTERFACE)

msb_crate_problem(${manifest} "" problem)
if(problem AND MSB_REQUIRE_CRATES)
  message(FATAL_ERROR "XKCP: ${problem}")
elseif(problem)
  message(STATUS "Leaving XKCP out: ${problem}")
  string(REPLACE ";" "\\073" problem "${problem}") # A semicolon would split the definition.
  target_compile_definitions(msb_xkcp INTERFACE "MSB_XKCP_PROBLEM=\"${problem}\"")
  return()
endif()

execute_process(COMMAND ${MSB_CARGO} metadata --format-version 1 --locked --manifest-path ${manifest}
                OUTPUT_VARIABLE metadata COMMAND_ERROR_IS_FATAL ANY)
if(NOT metadata MATCHES "\"manifest_path\":\"([^\"]*/xkcp-sys[-0-9.]*)/Cargo.toml\"")
  message(FATAL_ERROR "cargo does not say where the crate xkcp-sys is")
endif()
set(lib ${CMAKE_MATCH_1}/XKCP/lib)
set(low ${lib}/low/KeccakP-1600)
set(out ${CMAKE_CURRENT_BINARY_DIR}/xkcp)
file(CONFIGURE OUTPUT ${out}/config.h CONTENT "#define XKCP_has_KeccakP1600\n")

# The back ends define the same symbols, so all but the renamed sponge become local.
function(add_xkcp_back_end name permutation)
  set(object ${out}/${name}.o)
  set(sources ${lib}/high/Keccak/KeccakSponge.c ${low}/${permutation})
  cmake_path(GET permutation PARENT_PATH folder)
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_C_COMPILER} -O2 -fomit-frame-pointer -fPIC -fvisibility=hidden -w
            -Wa,--noexecstack -I${out} -I${lib}/common -I${lib}/low/common -I${low}/common
            -I${low}/${folder} ${ARGN} -r -nostdlib ${sources} -o ${object}
    COMMAND ${CMAKE_OBJCOPY} --redefine-sym KeccakWidth1600_Sponge=msb_xkcp_sponge_${name} ${object}
    COMMAND ${CMAKE_OBJCOPY} --keep-global-symbol msb_xkcp_sponge_${name} ${object}
    DEPENDS ${sources}
    VERBATIM)
  add_custom_target(msb_xkcp_${name} DEPENDS ${object})
  add_dependencies(msb_xkcp msb_xkcp_${name})
  target_link_libraries(msb_xkcp INTERFACE ${object})
endfunction()

set(plain plain-64bits/KeccakP-1600-opt64.c)
if(MSB_X86_64)
  add_xkcp_back_end(avx512 AVX512/KeccakP-1600-AVX512.s)
  add_xkcp_back_end(bmi2 ${plain} -I${low}/plain-64bits/u6 -mbmi -mbmi2)
  add_xkcp_back_end(avx2 AVX2/KeccakP-1600-AVX2.s)
  # Lane complementing makes up for the lack of an and-not instruction.
  add_xkcp_back_end(generic ${plain} -I${low}/plain-64bits/lcu6)
else()
  add_xkcp_back_end(generic ${plain} -I${low}/plain-64bits/u6)
endif()
