# A target has one profile: an optimisation level, and a precompiled header that is built at that
# level. A sanitizer build keeps -O1 throughout.

function(unfog_set_optimisation target profile)
  if(NOT UNFOG_SANITIZE)
    target_compile_options(${target} PRIVATE ${unfog_optimisation_${profile}})
  endif()
endfunction()

function(unfog_define_profile profile optimisation)
  cmake_parse_arguments(PARSE_ARGV 2 profile "" "" "LIBRARIES;HEADERS")
  set(unfog_optimisation_${profile} "${optimisation}")
  set(source "${PROJECT_BINARY_DIR}/${profile}_headers.cpp")
  file(CONFIGURE OUTPUT "${source}" CONTENT "")
  add_library(${profile}_headers OBJECT EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(${profile}_headers PRIVATE eigen ${profile_LIBRARIES})
  target_precompile_headers(${profile}_headers PRIVATE <Eigen/Core> <Eigen/Cholesky> <algorithm> <map>
    <memory> <optional> <ranges> <set> <span> <variant> ${profile_HEADERS})
  unfog_set_optimisation(${profile}_headers ${profile})
  return(PROPAGATE unfog_optimisation_${profile})
endfunction()

function(unfog_use_profile target profile)
  unfog_set_optimisation(${target} ${profile})
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(${target} REUSE_FROM ${profile}_headers)
  endif()
endfunction()

# Inner loops are compiled for speed, and the code around them for download size.
unfog_define_profile(speed -O3)
unfog_define_profile(size "-Oz;-flto" LIBRARIES json HEADERS <nlohmann/json.hpp>)
unfog_define_profile(test -O1 LIBRARIES json GTest::gmock HEADERS <nlohmann/json.hpp> <gmock/gmock.h>)
