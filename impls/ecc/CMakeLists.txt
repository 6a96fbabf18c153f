include(../accumulator/library.cmake)

add_library(msb_ecc_group STATIC group.cpp)
target_link_libraries(msb_ecc_group PUBLIC msb_accumulator)

msb_add_plugin(ecc SOURCES plugin.cpp ANSWERS answers.txt family_answers.txt LIBRARIES msb_ecc_group)
msb_add_test(ecc_accumulator_test SOURCES ecc_accumulator_test.cpp LIBRARIES msb_ecc_group)
