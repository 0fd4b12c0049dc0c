# Benchmarks are no tests: they are built only when asked for. docs/performance.md has the commands.
find_package(OpenCL QUIET)
if(OpenCL_FOUND)
  add_executable(opencl_workloads EXCLUDE_FROM_ALL opencl_workloads.cpp)
  target_link_libraries(opencl_workloads PRIVATE stridelab_settings OpenCL::OpenCL)
  add_executable(speed_bench EXCLUDE_FROM_ALL speed_bench.cpp)
  target_include_directories(speed_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(speed_bench PRIVATE stridelab_test_support nlohmann_json::nlohmann_json)
  add_custom_target(bench COMMAND speed_bench $<TARGET_FILE:opencl_workloads> USES_TERMINAL)
endif()

add_executable(course_bench EXCLUDE_FROM_ALL course_bench.cpp)
target_link_libraries(course_bench PRIVATE stridelab_test_support)

if(STRIDELAB_GUI)
  add_subdirectory(viewer)
endif()
