# Sources come from upstream unless FETCHCONTENT_SOURCE_DIR_<NAME> points at a local copy.
# `SOURCE_SUBDIR none` takes the files and leaves out the project's own build.
include(FetchContent)

FetchContent_Declare(eigen SOURCE_SUBDIR none GIT_SHALLOW ON
  GIT_REPOSITORY https://gitlab.com/libeigen/eigen.git GIT_TAG 5.0.1)
FetchContent_Declare(json SOURCE_SUBDIR none GIT_SHALLOW ON
  GIT_REPOSITORY https://github.com/nlohmann/json.git GIT_TAG v3.12.0)
FetchContent_Declare(zlib SOURCE_SUBDIR none GIT_SHALLOW ON
  GIT_REPOSITORY https://github.com/madler/zlib.git GIT_TAG v1.3.1)
FetchContent_Declare(imgui SOURCE_SUBDIR none
  GIT_REPOSITORY https://github.com/ocornut/imgui.git
  GIT_TAG 45acd5e0e82f4c954432533ae9985ff0e1aad6d5) # v1.92.2b
FetchContent_Declare(sdl SOURCE_SUBDIR none GIT_SHALLOW ON
  GIT_REPOSITORY https://github.com/libsdl-org/SDL.git GIT_TAG release-2.32.4)
FetchContent_Declare(googletest SYSTEM GIT_SHALLOW ON
  GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.16.0)
set(INSTALL_GTEST OFF)
if(EMSCRIPTEN)
  set(gtest_disable_pthreads ON CACHE BOOL "")
endif()
FetchContent_MakeAvailable(eigen json zlib googletest)

add_library(eigen INTERFACE)
target_include_directories(eigen SYSTEM INTERFACE "${eigen_SOURCE_DIR}")
# Wasm loads from any address at full speed, so loops need no code to reach an aligned one.
target_compile_definitions(eigen INTERFACE EIGEN_MAX_ALIGN_BYTES=0 EIGEN_MAX_STATIC_ALIGN_BYTES=0)

add_library(json INTERFACE)
target_include_directories(json SYSTEM INTERFACE "${json_SOURCE_DIR}/include")

set(zlib_sources adler32 compress crc32 deflate inffast inflate inftrees trees uncompr zutil)
list(TRANSFORM zlib_sources REPLACE ".+" "${zlib_SOURCE_DIR}/\\0.c")
add_library(zlib STATIC ${zlib_sources})
target_include_directories(zlib SYSTEM PUBLIC "${zlib_SOURCE_DIR}")
target_compile_definitions(zlib PRIVATE Z_HAVE_UNISTD_H)

if(EMSCRIPTEN)
  FetchContent_MakeAvailable(imgui sdl)

  # Emscripten's port of SDL brings sound, gamepads and software drawing, at twice this size.
  set(sdl_folders . atomic cpuinfo events file haptic joystick joystick/dummy joystick/emscripten loadso/dlopen locale locale/emscripten misc
    misc/emscripten render sensor stdlib thread thread/generic timer timer/unix video video/emscripten)
  list(TRANSFORM sdl_folders REPLACE ".+" "${sdl_SOURCE_DIR}/src/\\0/*.c")
  file(GLOB sdl_sources ${sdl_folders})
  add_library(sdl STATIC ${sdl_sources})
  target_include_directories(sdl SYSTEM PUBLIC "${sdl_SOURCE_DIR}/include")
  target_compile_definitions(sdl PRIVATE
    SDL_LEAN_AND_MEAN=1 SDL_AUDIO_DISABLED SDL_JOYSTICK_DISABLED SDL_RENDER_DISABLED SDL_SENSOR_DISABLED)
  target_compile_options(sdl PRIVATE -w -fwrapv-pointer)
  target_link_options(sdl PUBLIC -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_ENABLE_GET_PROC_ADDRESS)

  set(imgui_sources imgui imgui_draw imgui_tables imgui_widgets
    backends/imgui_impl_opengl3 backends/imgui_impl_sdl2)
  list(TRANSFORM imgui_sources REPLACE ".+" "${imgui_SOURCE_DIR}/\\0.cpp")
  add_library(imgui STATIC ${imgui_sources})
  target_include_directories(imgui SYSTEM PUBLIC "${imgui_SOURCE_DIR}" "${imgui_SOURCE_DIR}/backends")
  target_compile_definitions(imgui PUBLIC
    IMGUI_DEFINE_MATH_OPERATORS IMGUI_IMPL_OPENGL_ES3 IMGUI_DISABLE_DEBUG_TOOLS
    IMGUI_DISABLE_DEFAULT_FONT IMGUI_DISABLE_FILE_FUNCTIONS "ImDrawIdx=unsigned int")
  target_link_libraries(imgui PUBLIC sdl)
  # src/ui/window.cpp says why.
  set_property(SOURCE "${imgui_SOURCE_DIR}/backends/imgui_impl_opengl3.cpp"
    PROPERTY COMPILE_DEFINITIONS glGetIntegerv=get_without_waiting)
endif()
