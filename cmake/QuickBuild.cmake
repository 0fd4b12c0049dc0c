# What makes the first build quick. Most of a plain build goes into parsing the same headers for each file, and into
# optimising code that a user never waits for. docs/performance.md has the times.

# These see every access of a run, or every cell of a picture.
set(stridelab_hot_targets stridelab_cpu stridelab_digest stridelab_model stridelab_replay stridelab_trace)
# These do a little for each command or click, however large the run is.
set(stridelab_cold_targets stridelab stridelab_builder stridelab_compile_lesson stridelab_joined_course
  stridelab_runtime stridelab_serve stridelab_window stridelab_wording)
# These define functions of the C library or of CUDA, which their neighbours' headers declare differently.
set(stridelab_lone_sources "/(allocator|file_calls|unsupported)\\.cpp$")

function(stridelab_compiled_targets folder result)
  get_directory_property(candidates DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  set(targets "")
  foreach(target IN LISTS candidates)
    get_target_property(type ${target} TYPE)
    if(NOT type MATCHES "UTILITY|INTERFACE")
      list(APPEND targets ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    stridelab_compiled_targets(${child} more)
    list(APPEND targets ${more})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()

# Compiles libraries that instantiate the same templates as one, which takes a third less time. Each is left as a name
# for the whole.
function(stridelab_join joined)
  set(members ${ARGN})
  add_library(${joined} STATIC)
  file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
  foreach(member IN LISTS members)
    get_target_property(folder ${member} SOURCE_DIR)
    get_target_property(sources ${member} SOURCES)
    list(TRANSFORM sources PREPEND ${folder}/ REGEX "^[^/]")
    target_sources(${joined} PRIVATE ${sources})
    get_target_property(libraries ${member} LINK_LIBRARIES)
    list(REMOVE_ITEM libraries ${members})
    target_link_libraries(${joined} PUBLIC ${libraries})
    set_property(TARGET ${member} PROPERTY SOURCES ${PROJECT_BINARY_DIR}/nothing.cpp)
    target_link_libraries(${member} PUBLIC ${joined})
  endforeach()
  stridelab_quicken_product(${joined})
endfunction()

function(stridelab_quicken_product target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # Nothing replaces our functions at load time, so the compiler may drop those that it has inlined. It also spends
  # less time collecting its own garbage if it may hold 512 MB first.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden -pipe
    $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "${stridelab_lone_sources}")
  set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(target IN_LIST stridelab_cold_targets)
    target_compile_options(${target} PRIVATE -Og)  # which takes no longer than -O0, as there is less code to write
  elseif(NOT target IN_LIST stridelab_hot_targets)
    target_compile_options(${target} PRIVATE -O1)
  endif()
endfunction()

# Test files reuse each other's names, so they share a precompiled header instead.
function(stridelab_quicken_tests target)
  if(NOT TARGET stridelab_test_headers)
    find_package(GTest REQUIRED)
    file(CONFIGURE OUTPUT test_headers.cpp CONTENT "")
    add_library(stridelab_test_headers OBJECT ${PROJECT_BINARY_DIR}/test_headers.cpp)
    target_link_libraries(stridelab_test_headers PRIVATE stridelab_settings GTest::gmock nlohmann_json::nlohmann_json)
    target_compile_options(stridelab_test_headers PRIVATE -O0)
    target_precompile_headers(stridelab_test_headers PRIVATE
      <gmock/gmock.h> <fmt/format.h> <nlohmann/json.hpp> <chrono> <filesystem> <random> <ranges> <thread>)
  endif()
  target_compile_options(${target} PRIVATE -O0 -fPIC)
  target_precompile_headers(${target} REUSE_FROM stridelab_test_headers)
endfunction()

stridelab_compiled_targets(${PROJECT_SOURCE_DIR} targets)
stridelab_join(stridelab_joined_checks stridelab_flow stridelab_checks stridelab_compare)
stridelab_join(stridelab_joined_course
  stridelab_report stridelab_runner stridelab_course stridelab_viewer_model stridelab_web)
foreach(target IN LISTS targets)
  get_target_property(folder ${target} SOURCE_DIR)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  if(folder MATCHES "^common/")
    stridelab_quicken_product(${target})
  elseif(target MATCHES "_tests$")
    stridelab_quicken_tests(${target})
  endif()
endforeach()
