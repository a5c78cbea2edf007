cmake_minimum_required(VERSION 3.20)
# pip builds it with the compiler that comes with LLVM, where Debian puts that.
# pyproject.toml keeps scikit-build-core from setting CXX, so one that is set is the user's.
if(SKBUILD AND NOT DEFINED ENV{CXX} AND EXISTS /usr/lib/llvm-22/bin/clang++)
  set(CMAKE_C_COMPILER /usr/lib/llvm-22/bin/clang)
  set(CMAKE_CXX_COMPILER /usr/lib/llvm-22/bin/clang++)
endif()
project(warplint VERSION 0.3.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(WARPLINT_PORTABLE "Link all but glibc into the command" OFF)
set(ZLIB_USE_STATIC_LIBS ${WARPLINT_PORTABLE})
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)
find_library(CLANG_CPP NAMES clang-cpp libclang-cpp.so.22.1
             HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_library(CLANG_TIDY_LIBRARY clangTidy
             HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH REQUIRED)

if(EXISTS ${LLVM_LIBRARY_DIR}/libclangSema.a AND TARGET zstd::libzstd_shared)
  set(has_archives ON)
endif()
option(WARPLINT_STATIC "Link Clang and LLVM into the command" ${has_archives})

add_compile_definitions(WARPLINT_VERSION="${PROJECT_VERSION}")
include_directories(SYSTEM ${LLVM_INCLUDE_DIRS})
add_compile_options(-fPIC -fno-exceptions -Wall -Wextra
                    -Wno-missing-field-initializers -Wno-deprecated-declarations)
# A system update that leaves a header's text alone must not break the build.
add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
if(NOT LLVM_ENABLE_RTTI)
  add_compile_options(-fno-rtti)
endif()

# Up to ten files of one folder are compiled together. They share most of their
# templates, so that halves a full build.
function(unite_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    math(EXPR count_${folder} "${count_${folder}} + 1")
    math(EXPR batch "(${count_${folder}} - 1) / 10")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder}${batch})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
endfunction()

add_subdirectory(checks)
add_subdirectory(tool)

file(WRITE ${PROJECT_BINARY_DIR}/llvm-tools ${LLVM_TOOLS_BINARY_DIR})
if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=address")
  # The readers are compiled again, so that the fuzzer sees their branches.
  add_executable(fuzz-flags test/stress/FuzzFlags.cpp tool/driver/Flags.cpp
                 tool/driver/NvccFlags.cpp tool/driver/ClangFlags.cpp tool/support/Paths.cpp)
  target_include_directories(fuzz-flags PRIVATE tool)
  target_compile_options(fuzz-flags PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz-flags PRIVATE -fsanitize=fuzzer
                        ${LLVM_LIBRARY_DIR}/libclangOptions.a LLVMOption LLVMTargetParser
                        LLVMSupport)
endif()

add_executable(domain-laws test/domain/Laws.cpp)
target_precompile_headers(domain-laws REUSE_FROM warplintChecks)
target_link_libraries(domain-laws PRIVATE warplintDomain ${CLANG_CPP} LLVM)
