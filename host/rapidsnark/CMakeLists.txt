# It has a folder of its own, so that it takes the place of rapidsnark only for those who name it.
add_library(rapidsnark SHARED prover.cpp)
target_link_libraries(rapidsnark PRIVATE optimsm)
set_target_properties(rapidsnark PROPERTIES INSTALL_RPATH "$ORIGIN/..")
install(TARGETS rapidsnark LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/rapidsnark")
install(FILES prover.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/rapidsnark")
