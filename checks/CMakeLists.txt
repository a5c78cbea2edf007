file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(warplintChecks OBJECT ${sources})
target_include_directories(warplintChecks PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(warplintChecks PRIVATE
  <clang-tidy/ClangTidyCheck.h>
  <clang/AST/ASTContext.h>
  <clang/AST/Attr.h>
  <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h>
  <clang/Lex/Lexer.h>
  <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h>)

# The plugin takes Clang and LLVM from the clang-tidy that loads it.
add_library(warplintPlugin MODULE)
target_link_libraries(warplintPlugin PRIVATE warplintChecks)
set_target_properties(warplintPlugin PROPERTIES OUTPUT_NAME warplint)
