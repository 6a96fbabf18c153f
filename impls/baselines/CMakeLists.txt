find_package(OpenSSL 3 REQUIRED)
pkg_check_modules(B2 REQUIRED IMPORTED_TARGET libb2)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET libsodium>=1.0.18)

msb_add_plugin(baselines SOURCES plugin.cpp libraries.cpp fold_portable.cpp ANSWERS answers.txt
               LIBRARIES msb_cpu OpenSSL::Crypto PkgConfig::B2 PkgConfig::SODIUM)
target_compile_definitions(baselines PRIVATE MSB_LIBB2_VERSION="${B2_VERSION}")
if(NOT MSB_X86_64)
  return()
endif()

target_sources(baselines PRIVATE fold_avx2.cpp fold_avx512.cpp ctr_vaes.cpp)
set_source_files_properties(fold_avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
set_source_files_properties(fold_avx512.cpp PROPERTIES COMPILE_OPTIONS -mavx512f)
set_source_files_properties(ctr_vaes.cpp PROPERTIES COMPILE_OPTIONS "-maes;-mavx2;-mvaes")

# private_sha256.cpp says why. If OpenSSL is itself linked statically, no copy would be private.
string(REGEX REPLACE "\\.so$" ".a" archive ${OPENSSL_CRYPTO_LIBRARY})
set(member libcrypto-lib-sha256-x86_64.o)
set(object ${CMAKE_CURRENT_BINARY_DIR}/${member})
if(EXISTS ${archive} AND NOT archive STREQUAL OPENSSL_CRYPTO_LIBRARY)
  execute_process(COMMAND ${CMAKE_AR} t ${archive} OUTPUT_VARIABLE members ERROR_QUIET)
  if(members MATCHES "\n${member}\n")
    add_custom_command(OUTPUT ${object} COMMAND ${CMAKE_AR} x ${archive} ${member}
                       DEPENDS ${archive} VERBATIM)
    target_sources(baselines PRIVATE private_sha256.cpp ${object})
    target_compile_definitions(baselines PRIVATE MSB_PRIVATE_SHA256)
  endif()
endif()
