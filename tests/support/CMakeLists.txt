add_library(stridelab_test_support STATIC stridelab.cpp)
target_include_directories(stridelab_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(stridelab_test_support PRIVATE STRIDELAB_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(stridelab_test_support PUBLIC stridelab_builder nlohmann_json::nlohmann_json)

# An object, since nothing refers to it and the linker would leave it in an archive.
add_library(stridelab_test_folders OBJECT user_folders.cpp)
target_link_libraries(stridelab_test_folders PRIVATE stridelab_builder)
target_link_libraries(stridelab_test_support INTERFACE $<TARGET_OBJECTS:stridelab_test_folders>)
add_dependencies(stridelab_test_support stridelab_test_folders)
add_dependencies(stridelab_test_support stridelab)
