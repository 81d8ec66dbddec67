# The examples in a page of the manual become the cases of a test.
set(page ${PROJECT_SOURCE_DIR}/docs/joints.md)
add_custom_command(
  OUTPUT joint_examples.c
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${page} joint_examples.c
  DEPENDS extract.py ${page})
cairn_add_test(examples SOURCES joint_examples.c LINK cairn::cairn)
