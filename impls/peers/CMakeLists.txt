# The plugin peers has no known answers: the plugins that own its schemes describe them, and keep
# the default. The baseline blake3 is here to share the crate.
msb_add_crate(msb_peers FOLDER crate LIBRARY msb_peers)
msb_add_plugin(peers SOURCES plugin.cpp)
msb_add_plugin(blake3 SOURCES blake3.cpp ANSWERS blake3_answers.txt)
if(msb_peers_PROBLEM)
  string(REPLACE ";" "\\073" problem "${msb_peers_PROBLEM}") # A semicolon would split the definition.
  add_compile_definitions("MSB_PEERS_PROBLEM=\"${problem}\"")
  return()
endif()

target_link_libraries(peers PRIVATE msb_peers)
target_link_libraries(blake3 PRIVATE msb_peers)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS crate/Cargo.lock)
file(READ crate/Cargo.lock lock)
set(versions "")
foreach(crate solana-lattice-hash blake3 curve25519-dalek sha2)
  if(NOT lock MATCHES "name = \"${crate}\"\nversion = \"([^\"]*)\"")
    message(FATAL_ERROR "Cargo.lock has no crate ${crate}")
  endif()
  string(APPEND versions "{\"${crate}\",\"${CMAKE_MATCH_1}\"},")
  if(crate STREQUAL "blake3")
    target_compile_definitions(blake3 PRIVATE "MSB_BLAKE3_VERSION=\"${CMAKE_MATCH_1}\"")
  endif()
endforeach()
target_compile_definitions(peers PRIVATE "MSB_PEERS_VERSIONS=${versions}")
