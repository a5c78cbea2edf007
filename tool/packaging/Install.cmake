# What `cmake --install` and the packages hold. The layout is relocatable.
# The wheel and the conda package have the first component alone.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME command)
install(TARGETS warplint DESTINATION bin)
install(DIRECTORY compat embedded/python ${share}/torch ${PROJECT_SOURCE_DIR}/docs/checks
        DESTINATION share/warplint PATTERN __pycache__ EXCLUDE)
install(FILES output/report.css output/report.js DESTINATION share/warplint)
install(FILES confirm/run.sh confirm/runner.cu DESTINATION share/warplint/confirm)
get_filename_component(real_headers ${clang_headers} REALPATH)
install(DIRECTORY ${real_headers}/ DESTINATION share/warplint/clang/include PATTERN omp.h EXCLUDE)
# conda-forge has a link in this header's place.
get_filename_component(omp_header ${real_headers}/omp.h REALPATH)
install(FILES ${omp_header} DESTINATION share/warplint/clang/include OPTIONAL)
install(FILES ${PROJECT_SOURCE_DIR}/docs/LICENSE.txt DESTINATION share/doc/warplint)
install(FILES packaging/warplint.1 DESTINATION share/man/man1)
install(FILES packaging/completion.bash RENAME warplint
        DESTINATION share/bash-completion/completions)
install(FILES packaging/completion.zsh RENAME _warplint DESTINATION share/zsh/site-functions)
install(FILES packaging/completion.fish RENAME warplint.fish
        DESTINATION share/fish/vendor_completions.d)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME extras)
install(TARGETS warplintPlugin DESTINATION lib)
# The interface only grows, so a later version serves a request for an earlier one.
set(package ${PROJECT_BINARY_DIR}/lib/cmake/warplint)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package}/warplint-config-version.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
configure_file(packaging/warplint-config.cmake ${package} COPYONLY)
install(DIRECTORY ${package} DESTINATION lib/cmake)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION share/doc/warplint)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The warplint developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds bugs and slow code in CUDA and HIP kernels")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# CUDA code includes the C++ library's headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libstdc++-dev | g++")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS clang-tidy-22)
include(CPack)
