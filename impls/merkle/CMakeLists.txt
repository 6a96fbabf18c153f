include(../accumulator/library.cmake)

msb_add_plugin(merkle SOURCES plugin.cpp trie.cpp witness.cpp ANSWERS answers.txt
               LIBRARIES msb_accumulator)
