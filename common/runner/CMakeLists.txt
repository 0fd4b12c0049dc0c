# Two layers, so that compiling the lessons waits for neither the analyses nor the window.
file(GLOB builder_sources CONFIGURE_DEPENDS compile/*.cpp)
list(FILTER builder_sources EXCLUDE REGEX "_main.cpp$")
add_library(stridelab_builder STATIC ${builder_sources} paths.cpp)
find_library(STRIDELAB_LIBDW dw REQUIRED)
target_link_libraries(stridelab_builder PUBLIC stridelab_trace stridelab_ptx ${STRIDELAB_LIBDW})
target_compile_definitions(stridelab_builder PRIVATE STRIDELAB_VERSION="${PROJECT_VERSION}"
  STRIDELAB_BUILT_WITH_NVCC="${STRIDELAB_NVCC}" STRIDELAB_BUILT_WITH_CXX="${CMAKE_CXX_COMPILER}")

add_library(stridelab_runner STATIC parcel_receiver.cpp program.cpp progress.cpp run.cpp source_names.cpp
  project/project_build.cpp project/stand_ins.cpp)
target_link_libraries(stridelab_runner PUBLIC stridelab_builder stridelab_compare ${CMAKE_DL_LIBS})
add_dependencies(stridelab_runner stridelab_runtime stridelab_build_hook)

# Without the sanitizers and the C++ library, since it is loaded into other people's programs.
add_library(stridelab_build_hook MODULE hook/hook.cpp)
target_include_directories(stridelab_build_hook PRIVATE ${PROJECT_SOURCE_DIR}/common)
target_compile_options(stridelab_build_hook PRIVATE -Wall -Wextra -Werror -fno-exceptions)
target_link_options(stridelab_build_hook PRIVATE LINKER:--as-needed)

add_executable(stridelab_compile_lesson compile/compile_lesson_main.cpp)
add_executable(Stridelab::compile_lesson ALIAS stridelab_compile_lesson)
target_link_libraries(stridelab_compile_lesson PRIVATE stridelab_builder)
set_target_properties(stridelab_compile_lesson PROPERTIES
  OUTPUT_NAME compile-lesson RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/stridelab)
