# warplint_add_target(<target> [<option>...]) adds the target warplint-<target>,
# which lints that target's CUDA sources. The target `warplint` runs them all.
get_filename_component(_warplint_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
find_program(WARPLINT_EXECUTABLE warplint HINTS "${_warplint_prefix}/bin" REQUIRED)

# A source of any name is CUDA if its LANGUAGE says so.
function(_warplint_find_sources target)
  get_target_property(folder ${target} SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    if(NOT source MATCHES "\\$<|\\.cuh?$")
      get_filename_component(path "${source}" ABSOLUTE BASE_DIR "${folder}")
      get_source_file_property(language "${path}" TARGET_DIRECTORY ${target} LANGUAGE)
      if(language STREQUAL "CUDA")
        set_property(TARGET ${target} APPEND PROPERTY WARPLINT_SOURCES "${path}")
      endif()
    endif()
  endforeach()
endfunction()

function(warplint_add_target target)
  # Sources and their properties may still be set after this call.
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                            CALL _warplint_find_sources [[${target}]])")
  set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_target_property(folder ${target} SOURCE_DIR)
  add_custom_target(warplint-${target}
    COMMAND "${WARPLINT_EXECUTABLE}" -p "${CMAKE_BINARY_DIR}" ${ARGN}
            "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,\\.cuh?$>"
            "$<TARGET_PROPERTY:${target},WARPLINT_SOURCES>"
    WORKING_DIRECTORY "${folder}"
    COMMAND_EXPAND_LISTS VERBATIM USES_TERMINAL)
  if(NOT TARGET warplint)
    add_custom_target(warplint)
  endif()
  add_dependencies(warplint warplint-${target})
endfunction()
