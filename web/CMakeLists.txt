# The viewer for browsers. make_web_viewer in cmake/web.sh configures this with emscripten, and docs/browser.md
# describes the result.
cmake_minimum_required(VERSION 3.25)
project(StridelabWeb LANGUAGES C CXX)

set(NATIVE_PREFIX "" CACHE PATH "The native build's environment, for its header-only libraries and fonts")
set(OUTPUT_FOLDER ${PROJECT_BINARY_DIR}/web CACHE PATH "Where viewer.js goes")
cmake_path(SET common NORMALIZE ${PROJECT_SOURCE_DIR}/../common)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# MEMORY64=2 keeps sizes and pointers as wide as they are natively, in a module that any browser runs.
set(target_options -Os -sMEMORY64=2 -fwasm-exceptions)
add_compile_options(${target_options} -Wno-experimental)
add_link_options(${target_options} -Wno-experimental -Wno-version-check)

include(OutsideLibraries.cmake)

# Whole folders, less what needs an operating system. The linker drops whatever the window never calls.
set(folders base trace ptx device cpu model wording flow replay report course viewer)
set(left_out
  base/process base/temporary_folder base/threads
  device/limits cpu/cpu_device "cpu/execute/(grid_runner|ordered_output|block_runner|resident_grid)"
  "cpu/execute/(trial_runner|watchdog|worker_pool)"
  "course/(authoring|classroom|exercise|publishing)/.*"
  "viewer/(viewer|opening|platform/surface|platform/image)" "viewer/model/(program_workspace|run_source|subject)")
list(JOIN left_out "|" left_out)

file(GLOB sources CONFIGURE_DEPENDS viewer/*.cpp)
list(APPEND sources ${common}/runner/progress.cpp)  # for its words; a page starts no program
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP page)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${common}/${folder}/*.cpp)
  list(FILTER found EXCLUDE REGEX "/(${left_out})\\.cpp$")
  set_source_files_properties(${found} PROPERTIES UNITY_GROUP ${folder})
  list(APPEND sources ${found})
endforeach()
# The viewer is as large as the rest together, so it goes in parts.
foreach(part model panels picture)
  file(GLOB_RECURSE found ${common}/viewer/${part}/*.cpp)
  set_source_files_properties(${found} PROPERTIES UNITY_GROUP viewer_${part})
endforeach()
# A page gets no signals, so no call needs another try.
set_source_files_properties(${common}/base/descriptor.cpp PROPERTIES COMPILE_DEFINITIONS TEMP_FAILURE_RETRY=)

add_executable(module ${sources})
set_target_properties(module PROPERTIES SUFFIX .cjs UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(module PRIVATE ${common} ${PROJECT_SOURCE_DIR}/viewer)
target_compile_definitions(module PRIVATE XXH_INLINE_ALL _Float16=__fp16)
target_compile_options(module PRIVATE -fexperimental-library "SHELL:-Xclang -fnative-half-arguments-and-returns"
  -ffile-prefix-map=${common}=common -ffp-contract=off
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
target_precompile_headers(module PRIVATE viewer/standard_library.hpp
  <algorithm> <filesystem> <functional> <map> <memory> <optional> <ranges> <set>
  <span> <stop_token> <string> <thread> <variant> <vector> <fmt/format.h> <fmt/ranges.h>)
target_link_libraries(module PRIVATE outside)

# Without hinting, kerning and the scripts that the window cannot lay out, the fonts are a third of their size.
set(kept_characters 0-52F,1E00-1EFF,2000-23FF,2500-25FF,26A0,2713-2718,27F0-27FF,FFFD)
foreach(font Ubuntu-R Ubuntu-B Ubuntu-RI SourceCodePro-Medium SourceCodePro-Bold DejaVuSans)
  set(subset ${PROJECT_BINARY_DIR}/fonts/${font}.ttf)
  add_custom_command(OUTPUT ${subset} DEPENDS ${NATIVE_PREFIX}/fonts/${font}.ttf VERBATIM
    COMMAND pyftsubset ${NATIVE_PREFIX}/fonts/${font}.ttf --output-file=${subset} --unicodes=${kept_characters}
      --no-hinting --layout-features= --drop-tables+=FFTM,kern,MATH --name-IDs=0,1,2,13,14 --notdef-outline)
  target_sources(module PRIVATE ${subset})
  set_property(TARGET module APPEND PROPERTY LINK_DEPENDS ${subset})
endforeach()

target_link_options(module PRIVATE --no-entry --embed-file=fonts@/fonts --embed-file=${common}/include@/include
  --embed-file=${common}/../python/stridelab/lesson.py@/share/stridelab/python/stridelab/lesson.py -sMODULARIZE -sENVIRONMENT=web
  -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sSTACK_SIZE=2MB
  -sDYNAMIC_EXECUTION=0 -sINCOMING_MODULE_JS_API=wasmBinary,locateFile
  -sEXPORTED_RUNTIME_METHODS=FS,GL,ccall)

# One script, with the module compressed inside it, works from a disk and from hosts that compress nothing.
set(esbuild ${PROJECT_SOURCE_DIR}/node_modules/.bin/esbuild --bundle --minify --log-level=warning)
file(GLOB page_sources CONFIGURE_DEPENDS page/*.ts)
add_custom_command(OUTPUT ${OUTPUT_FOLDER}/viewer.js DEPENDS module ${page_sources} VERBATIM
  COMMAND gzip --best --no-name --keep --force module.wasm
  COMMAND ${esbuild} ${PROJECT_SOURCE_DIR}/page/main.ts --global-name=Stridelab --loader:.gz=base64
    --alias:viewer-module=./module.cjs --alias:viewer-binary=./module.wasm.gz --outfile=${OUTPUT_FOLDER}/viewer.js)

file(GLOB editor_sources CONFIGURE_DEPENDS serve/*)
if(editor_sources)
  add_custom_command(OUTPUT ${OUTPUT_FOLDER}/serve/main.js DEPENDS ${editor_sources} ${page_sources} package.json
    VERBATIM
    COMMAND ${esbuild} ${PROJECT_SOURCE_DIR}/serve/main.ts ${PROJECT_SOURCE_DIR}/serve/page.css --loader:.cu=text
      --outdir=${OUTPUT_FOLDER}/serve
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/serve/index.html ${OUTPUT_FOLDER}/serve)
  add_custom_target(editor ALL DEPENDS ${OUTPUT_FOLDER}/serve/main.js)
endif()
add_custom_target(viewer ALL DEPENDS ${OUTPUT_FOLDER}/viewer.js)

include(Licences.cmake)
