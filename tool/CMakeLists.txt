# Each folder is a library that may use only those before it. For every header of
# a later one, it finds first a header of the same name that is an error.
set(layers support report profile cache embedded worker driver confirm output lsp cli)
set(later ${layers})
set(libraries)
set(fences ${CMAKE_CURRENT_BINARY_DIR}/fences)
foreach(layer IN LISTS layers)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
       ${layer}/*.h ${layer}/*.def)
  foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${fences}/${layer}/${header} CONTENT
         "#error \"${header} is in a later library; tool/CMakeLists.txt has their order\"\n")
  endforeach()
  list(POP_FRONT later)
  list(TRANSFORM later PREPEND ${fences}/ OUTPUT_VARIABLE fenced)

  add_library(warplint-${layer} STATIC ${sources})
  unite_by_folder(warplint-${layer})
  target_include_directories(warplint-${layer} PRIVATE ${fenced} ${CMAKE_CURRENT_SOURCE_DIR}
    $<TARGET_PROPERTY:warplintChecks,INTERFACE_INCLUDE_DIRECTORIES>)
  target_precompile_headers(warplint-${layer} REUSE_FROM warplintChecks)
  list(PREPEND libraries warplint-${layer})
endforeach()

add_executable(warplint main.cpp)
target_include_directories(warplint PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(warplint REUSE_FROM warplintChecks)
target_link_libraries(warplint PRIVATE ${libraries} warplintChecks ${CLANG_TIDY_LIBRARY})

# Linked statically, the command starts ten times sooner and needs no LLVM.
if(WARPLINT_STATIC)
  set(archives)
  foreach(name Tooling ToolingCore Frontend Driver Options Serialization Parse
          Sema APINotes Analysis AnalysisLifetimeSafety Edit ASTMatchers AST
          Rewrite Lex Support Basic)
    list(APPEND archives ${LLVM_LIBRARY_DIR}/libclang${name}.a)
  endforeach()
  llvm_map_components_to_libnames(llvm_archives
    Support SupportLSP Option FrontendDriver FrontendHLSL FrontendOpenMP
    WindowsDriver ProfileData TargetParser Plugins)
  target_link_libraries(warplint PRIVATE
    -Wl,--start-group ${archives} -Wl,--end-group ${llvm_archives})
  target_link_options(warplint PRIVATE -no-pie -Wl,--gc-sections -Wl,--as-needed)
  if(WARPLINT_PORTABLE)
    # The shared zstd that LLVM asks for comes later, and is then not needed.
    find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
    target_link_options(warplint PRIVATE -static-libstdc++ -static-libgcc
                        "LINKER:--whole-archive,${ZSTD_ARCHIVE},--no-whole-archive")
    set_target_properties(warplint PROPERTIES SKIP_BUILD_RPATH ON)
  endif()
else()
  target_link_libraries(warplint PRIVATE ${CLANG_CPP} LLVM
                        ${LLVM_LIBRARY_DIR}/libLLVMSupportLSP.a)
endif()

# The command finds these beside itself, in the build tree as when installed.
set(share ${PROJECT_BINARY_DIR}/share/warplint)
set(clang_headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include)
file(MAKE_DIRECTORY ${share}/clang)
file(CREATE_LINK ${clang_headers} ${share}/clang/include SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/compat ${share}/compat SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs/checks ${share}/checks SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/embedded/python ${share}/python SYMBOLIC)
file(MAKE_DIRECTORY ${share}/confirm)
foreach(part run.sh runner.cu)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/confirm/${part} ${share}/confirm/${part} SYMBOLIC)
endforeach()
# Each of PyTorch's headers that is listed stands for all the built-in declarations.
file(STRINGS compat/torch/headers.txt torch_headers)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS compat/torch/headers.txt)
foreach(header IN LISTS torch_headers)
  file(CONFIGURE OUTPUT ${share}/torch/${header} CONTENT "#include <warplint_torch.h>\n")
endforeach()
foreach(part report.css report.js)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/output/${part} ${share}/${part} SYMBOLIC)
endforeach()

include(packaging/Install.cmake)
