# `cmake --install` and `cpack`. The programs and the web client add their own install rules.
install(DIRECTORY proto/hap/v1 DESTINATION share/hap-hall/proto/hap)
install(DIRECTORY catalogue DESTINATION share/hap-hall)
install(FILES deploy/prometheus/alerts.yml DESTINATION share/hap-hall)
install(FILES README.md DESTINATION share/doc/hap-hall OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/hap-hall OPTIONAL)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Hap Hall")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Server for the games Hap Hunt and Gyul! Hap!")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Five services, a web client, and the hap command that runs them.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
# Not a dependency: a container or a cluster has its Redis elsewhere.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "redis-server (>= 5:7)")
include(CPack)
