# The client library as a CMake package: `cmake --install BUILD --component library`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/cao)

# cao_install(SET folder...)
function(cao_install set)
  foreach(folder IN LISTS ARGN)
    # Our headers include none of these, and they have nothing to link, so users need not have them.
    get_target_property(links cao_${folder} INTERFACE_LINK_LIBRARIES)
    list(FILTER links EXCLUDE REGEX "Boost::headers|nlohmann_json")
    set_target_properties(cao_${folder} PROPERTIES INTERFACE_LINK_LIBRARIES "${links}" EXPORT_NAME ${folder})
    install(TARGETS cao_${folder} EXPORT ${set} COMPONENT library INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(DIRECTORY sim/${folder} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/cao COMPONENT library
            FILES_MATCHING PATTERN *.hpp PATTERN testing.hpp EXCLUDE)
  endforeach()
  install(EXPORT ${set} NAMESPACE cao:: DESTINATION ${package_folder} COMPONENT library)
endfunction()

cao_install(cao-client core document admission client http)
cao_install(cao-stores sql stores)
# To users, the client includes its blocking driver. cao::machines is for those with an event loop.
set_target_properties(cao_client PROPERTIES EXPORT_NAME machines)
set_target_properties(cao_http PROPERTIES EXPORT_NAME client)

# Installed, "core/time.hpp" becomes "cao/core/time.hpp", which cannot clash with a user's own core/.
install(CODE "set(cao_headers \"${CMAKE_INSTALL_INCLUDEDIR}/cao\")" COMPONENT library)
install(CODE [[
  cmake_path(ABSOLUTE_PATH cao_headers BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
  file(GLOB headers "$ENV{DESTDIR}${cao_headers}/*/*.hpp")
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX REPLACE "#include \"(cao/)?" "#include \"cao/" text "${text}")
    file(WRITE "${header}" "${text}")
  endforeach()
]] COMPONENT library)

write_basic_package_version_file(cao-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/cao-config.cmake ${PROJECT_BINARY_DIR}/cao-config-version.cmake
        DESTINATION ${package_folder} COMPONENT library)
