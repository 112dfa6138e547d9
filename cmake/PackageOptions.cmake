# CPack reads this for each kind of package.

# instar.pc has to name the final prefix, and not the folder in which the package is put together.
if(CPACK_GENERATOR STREQUAL "DEB")
  set(CPACK_SET_DESTDIR ON)
  set(CPACK_INSTALL_PREFIX /usr)
endif()
