include(../accumulator/library.cmake)
include(xkcp/xkcp.cmake)

msb_add_plugin(bloom SOURCES keccak.cpp naive_keccak.cpp plugin.cpp ANSWERS answers.txt
               LIBRARIES msb_accumulator msb_cpu msb_xkcp)
msb_add_test(filters_test SOURCES bloom_indices_test.cpp false_positives_test.cpp
             LIBRARIES msb_accumulator)
