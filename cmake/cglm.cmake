# cglm's headers: those that are installed, or else a copy of a pinned version. Nothing of cglm's is built.
find_path(CGLM_INCLUDE_DIR cglm/cglm.h DOC "The folder that holds cglm/cglm.h")
if(NOT CGLM_INCLUDE_DIR)
  message(STATUS "Cairn found no cglm, so it is fetching one. -DCGLM_INCLUDE_DIR=folder names your own.")
  include(FetchContent)
  FetchContent_Declare(cairn_cglm GIT_REPOSITORY https://github.com/recp/cglm.git GIT_TAG v0.8.8 GIT_SHALLOW ON
                       SOURCE_SUBDIR include) # which has no CMakeLists.txt
  FetchContent_MakeAvailable(cairn_cglm)
  set(CGLM_INCLUDE_DIR ${cairn_cglm_SOURCE_DIR}/include)
endif()
