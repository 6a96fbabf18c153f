# It has no known answers: the plugins that own the schemes describe them, and keep the default.
msb_add_crate(msb_peers FOLDER crate LIBRARY msb_peers)
if(msb_peers_PROBLEM)
  msb_add_plugin(peers SOURCES plugin.cpp)
  string(REPLACE ";" "\\073" problem "${msb_peers_PROBLEM}") # A semicolon would split the definition.
  target_compile_definitions(peers PRIVATE "MSB_PEERS_PROBLEM=\"${problem}\"")
  return()
endif()

msb_add_plugin(peers SOURCES plugin.cpp LIBRARIES msb_peers)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS crate/Cargo.lock)
file(READ crate/Cargo.lock lock)
set(versions "")
foreach(crate solana-lattice-hash blake3 curve25519-dalek sha2)
  if(NOT lock MATCHES "name = \"${crate}\"\nversion = \"([^\"]*)\"")
    message(FATAL_ERROR "Cargo.lock has no crate ${crate}")
  endif()
  string(APPEND versions "{\"${crate}\",\"${CMAKE_MATCH_1}\"},")
endforeach()
target_compile_definitions(peers PRIVATE "MSB_PEERS_VERSIONS=${versions}")
