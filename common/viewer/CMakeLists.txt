if(NOT STRIDELAB_GUI)
  return()
endif()

find_package(glfw3 REQUIRED)
find_package(GIF REQUIRED)
pkg_check_modules(viewer_packages REQUIRED IMPORTED_TARGET opengl libpng)
# Dear ImGui's own CMake package asks for SDL and Vulkan, which we do not use, and ImPlot has none.
find_library(IMGUI_LIBRARY imgui REQUIRED)
find_library(IMPLOT_LIBRARY implot REQUIRED)
find_path(IMGUI_INCLUDE_FOLDER imgui.h REQUIRED)

stridelab_library(viewer stridelab_replay stridelab_course ${IMGUI_LIBRARY})
target_include_directories(stridelab_viewer SYSTEM PUBLIC ${IMGUI_INCLUDE_FOLDER})
target_link_libraries(stridelab_viewer PRIVATE ${IMPLOT_LIBRARY} glfw GIF::GIF PkgConfig::viewer_packages)

# The fonts come from the environment's packages, and go into the tree so that an installed copy has them.
foreach(font Ubuntu-R Ubuntu-B Ubuntu-RI SourceCodePro-Medium SourceCodePro-Bold DejaVuSans)
  find_file(FONT_${font} ${font}.ttf REQUIRED PATH_SUFFIXES fonts
    PATHS ${IMGUI_INCLUDE_FOLDER}/.. /usr/share/fonts/truetype/ubuntu /usr/share/fonts/truetype/dejavu)
  configure_file(${FONT_${font}} ${PROJECT_BINARY_DIR}/share/stridelab/fonts/${font}.ttf COPYONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/stridelab/fonts DESTINATION share/stridelab)
