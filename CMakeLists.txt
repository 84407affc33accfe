# An ordinary Emscripten project: `emcmake cmake --preset wasm` gives the Wasm modules and the tests.
# A native compiler gives the tests alone.
cmake_minimum_required(VERSION 4.4)
project(unfog C CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "GCC is version ${CMAKE_CXX_COMPILER_VERSION}; expected 16 or newer.")
endif()

option(UNFOG_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(UNFOG_FUZZ "Trace coverage for the target `fuzzer`, which needs Clang" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds differently, and runs must repeat on every machine.
add_compile_options(-ffp-contract=off "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")
if(EMSCRIPTEN)
  # Eigen vectorises through Emscripten's SSE headers, so -msimd128 alone is not enough.
  add_compile_options(-msimd128 -msse4.2 -fwasm-exceptions)
  # Unrolling loops of unknown length adds a tenth to the download, and no speed.
  add_compile_options("SHELL:-mllvm -unroll-runtime=false")
  add_link_options(-fwasm-exceptions -Wno-version-check -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
endif()
if(UNFOG_SANITIZE)
  set(CMAKE_C_FLAGS_RELEASE -O1)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(UNFOG_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/dependencies.cmake)
include(cmake/profiles.cmake)
include(cmake/layers.cmake)

# A directory of src/, its profile, and the layers that it may include, with those that they may.
unfog_layer(math speed eigen)
unfog_layer(nn speed math)
unfog_layer(core size math json)
unfog_layer(view size core)
unfog_layer(symbolic speed core)
unfog_layer(models speed nn symbolic)
unfog_layer(planning speed core)
unfog_layer(rl speed nn planning)
unfog_layer(exploration speed models rl)
unfog_layer(bandits speed core)
unfog_layer(preferences speed nn planning)
unfog_layer(envs speed view)
set_target_properties(envs PROPERTIES UNITY_BUILD OFF) # each environment has its own kTimeStep
unfog_layer(evaluation speed envs preferences)
unfog_layer(labs size bandits evaluation exploration)
unfog_layer(engine size labs zlib)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS tests/unit/*.cpp examples/*.cpp)
add_executable(unit_tests ${unit_tests})
target_link_libraries(unit_tests PRIVATE GTest::gmock_main)
target_include_directories(unit_tests PRIVATE tests/unit)
unfog_use_profile(unit_tests test)
unfog_use_unity_build(unit_tests)
add_executable(fuzzer EXCLUDE_FROM_ALL tests/fuzz/main.cpp)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
foreach(target unit_tests fuzzer)
  target_link_libraries(${target} PRIVATE engine)
  target_compile_options(${target} PRIVATE ${unfog_warnings})
  target_compile_definitions(${target} PRIVATE UNFOG_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data")
endforeach()

# A suite named Slow* holds learning runs that take long under the sanitizers. A test here is a
# shard and not one case, since each process takes time to start.
enable_testing()
set(shard_count 4)
foreach(label slow quick)
  set(filter "$<IF:$<STREQUAL:${label},slow>,Slow*,-Slow*>")
  foreach(shard RANGE 1 ${shard_count})
    math(EXPR shard_index "${shard} - 1")
    add_test(NAME ${label}_${shard} COMMAND unit_tests --gtest_brief=1 "--gtest_filter=${filter}")
    set_tests_properties(${label}_${shard} PROPERTIES LABELS ${label}
      ENVIRONMENT "GTEST_TOTAL_SHARDS=${shard_count};GTEST_SHARD_INDEX=${shard_index}")
  endforeach()
endforeach()

if(EMSCRIPTEN)
  target_link_options(unit_tests PRIVATE -O1 -sNODERAWFS -sEXIT_RUNTIME
    "--pre-js=${PROJECT_SOURCE_DIR}/tests/unit/support/wasm_setup.js")
  set_target_properties(unit_tests PROPERTIES SUFFIX .cjs CROSSCOMPILING_EMULATOR node)

  unfog_layer(ui size view imgui)
  foreach(stage vert frag)
    file(READ shaders/fog.${stage} fog_${stage})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS shaders/fog.${stage})
  endforeach()
  configure_file(cmake/shaders.h.in layers/ui/shaders.h @ONLY)

  unfog_module(ui_module ui size src/ui/exports.cpp ui)
  unfog_module(engine_module engine size src/engine/exports.cpp engine)
  unfog_module(bench_module bench speed
    "tests/bench/networks.cpp;tests/bench/kernels.cpp;tests/bench/actor_critic.cpp;\
tests/bench/lqr_baseline.cpp;tests/bench/random_pairs_baseline.cpp;\
tests/bench/visitors.cpp;tests/unit/support/visitor_wishes.cpp" labs)
  target_include_directories(bench_module PRIVATE tests/unit)
  unfog_module(symbolic_bench_module symbolic-bench speed tests/bench/symbolic.cpp symbolic)

  foreach(target imgui sdl zlib)
    unfog_set_optimisation(${target} size)
  endforeach()
endif()
