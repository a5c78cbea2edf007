# warplint_add_target(<target> [<option>...]) adds the target warplint-<target>,
# which lints that target's CUDA sources. The target `warplint` runs them all.
get_filename_component(_warplint_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
find_program(WARPLINT_EXECUTABLE warplint HINTS "${_warplint_prefix}/bin" REQUIRED)

function(warplint_add_target target)
  set_property(TARGET ${target} PROPERTY EXPORT_COMPILE_COMMANDS ON)
  get_target_property(folder ${target} SOURCE_DIR)
  add_custom_target(warplint-${target}
    COMMAND "${WARPLINT_EXECUTABLE}" -p "${CMAKE_BINARY_DIR}" ${ARGN}
            "$<FILTER:$<TARGET_PROPERTY:${target},SOURCES>,INCLUDE,\\.cuh?$>"
    WORKING_DIRECTORY "${folder}"
    COMMAND_EXPAND_LISTS VERBATIM USES_TERMINAL)
  if(NOT TARGET warplint)
    add_custom_target(warplint)
  endif()
  add_dependencies(warplint warplint-${target})
endfunction()
