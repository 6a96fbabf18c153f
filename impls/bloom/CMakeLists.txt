include(../accumulator/library.cmake)

msb_add_plugin(bloom SOURCES filter.cpp plugin.cpp ANSWERS answers.txt LIBRARIES msb_accumulator)
msb_add_test(bloom_indices_test SOURCES bloom_indices_test.cpp LIBRARIES msb_accumulator)
