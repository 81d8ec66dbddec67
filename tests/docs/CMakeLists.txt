# The fragments in these pages become functions. The whole programs in the others are run by tests/package.
foreach(name joints queries shapes)
  set(page ${PROJECT_SOURCE_DIR}/docs/${name}.md)
  add_custom_command(
    OUTPUT ${name}_examples.c
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${page} ${name}_examples.c
    DEPENDS extract.py ${page})
endforeach()
cairn_add_test(examples SOURCES joints_examples.c queries_examples.c shapes_examples.c LINK cairn::cairn)

add_test(NAME manual COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_manual.py)
add_test(NAME api COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/check_api.py)
add_test(NAME reference COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/write_reference.py --check)
