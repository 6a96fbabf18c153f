# Writes the C++ source OUTPUT, which holds the text of FILES.
set(text "")
foreach(file IN LISTS FILES)
  file(READ ${file} part)
  string(APPEND text "\n${part}")
endforeach()
file(WRITE ${OUTPUT} "#include <string_view>
namespace msb::sdk {
std::string_view embedded_answers() { return R\"answers(${text})answers\"; }
}
")
