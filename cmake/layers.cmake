set(unfog_warnings -Wall -Wextra -Wno-missing-field-initializers)

# Compiles each directory of `target` as one translation unit, so that the templates of Eigen and
# nlohmann/json are instantiated once for it. Names in anonymous namespaces must therefore be unique
# within a directory.
function(unfog_use_unity_build target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE relative_path)
    cmake_path(GET relative_path PARENT_PATH directory)
    string(MAKE_C_IDENTIFIER "${directory}" group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# A library of one directory of src/. Its include path holds a link to that directory alone, so including
# a header from a layer that it does not list fails to compile.
function(unfog_layer name profile)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "src/${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/exports.cpp$")
  add_library(${name} STATIC ${sources})
  set(visible "${PROJECT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${visible}")
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/src/${name}" "${visible}/${name}" SYMBOLIC)
  target_include_directories(${name} PUBLIC "${visible}")
  target_link_libraries(${name} PUBLIC ${ARGN})
  target_compile_options(${name} PRIVATE ${unfog_warnings})
  unfog_use_profile(${name} ${profile})
  unfog_use_unity_build(${name})
endfunction()

# NAME.mjs and NAME.wasm. The host supplies the compiled module, so one file serves browsers and Node.
function(unfog_module target name profile source layer)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ${layer})
  target_compile_options(${target} PRIVATE ${unfog_warnings})
  unfog_use_profile(${target} ${profile})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SUFFIX .mjs)
  target_link_options(${target} PRIVATE ${unfog_optimisation_${profile}}
    --no-entry -sENVIRONMENT=web,worker -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
    -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=stringToNewUTF8,UTF8ToString,HEAPU8)
endfunction()
