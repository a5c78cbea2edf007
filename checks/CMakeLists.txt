file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
file(GLOB domain CONFIGURE_DEPENDS domain/*.cpp)
list(REMOVE_ITEM sources ${domain})
add_library(warplintChecks OBJECT ${sources})
unite_by_folder(warplintChecks)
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

# The domains stand alone, and their tests link nothing else.
add_library(warplintDomain STATIC ${domain})
unite_by_folder(warplintDomain)
target_include_directories(warplintDomain PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_precompile_headers(warplintDomain REUSE_FROM warplintChecks)
target_link_libraries(warplintChecks INTERFACE warplintDomain)

# The plugin takes Clang and LLVM from the clang-tidy that loads it.
add_library(warplintPlugin MODULE)
target_link_libraries(warplintPlugin PRIVATE warplintChecks)
set_target_properties(warplintPlugin PROPERTIES OUTPUT_NAME warplint)
