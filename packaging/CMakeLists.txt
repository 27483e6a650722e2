include(GNUInstallDirs)
install(FILES ledgerdesk.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES io.ledgerdesk.ledgerdesk.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ledgerdesk-watch.service DESTINATION lib/systemd/system)
install(FILES ledgerdesk.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/ledgerdesk.png
    DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/256x256/apps)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The ledgerdesk project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "inspect and repair run ledgers")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Shows the stuck claims and duplicates in a table of idempotency keys, and\nrepairs them with a preview, an audit and an undo.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Qt loads these at run time, so no linker knows of them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libqt6sql6-sqlite, libqt6sql6-mysql, qt6-qpa-plugins, libssl3, fonts-dejavu-core, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-inter, libsecret-1-0, ca-certificates, openssh-client")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "fonts-noto-core, fonts-noto-cjk")
include(CPack)
