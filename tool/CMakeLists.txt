file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(warplint ${sources})
target_include_directories(warplint PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(warplint REUSE_FROM warplintChecks)
target_link_libraries(warplint PRIVATE warplintChecks ${CLANG_TIDY_LIBRARY})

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
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/output/report.css
     ${share}/report.css SYMBOLIC)

include(packaging/Install.cmake)
