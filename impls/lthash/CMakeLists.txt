add_library(msb_lthash STATIC portable.cpp)
target_link_libraries(msb_lthash PUBLIC msb_expand)
if(MSB_X86_64)
  target_sources(msb_lthash PRIVATE avx2.cpp avx512.cpp)
  set_source_files_properties(avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(avx512.cpp PROPERTIES COMPILE_OPTIONS
                                                    "-mavx512f;-mavx512bw;-mavx512vl")
endif()

msb_add_plugin(lthash SOURCES plugin.cpp ANSWERS answers.txt LIBRARIES msb_lthash)
