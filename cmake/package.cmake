# `cmake --install` and `cpack`. The programs and the web client add their own install rules.
install(DIRECTORY proto/hap/v1 DESTINATION share/hap-hall/proto/hap)
install(DIRECTORY catalogue DESTINATION share/hap-hall)
install(FILES deploy/prometheus/alerts.yml deploy/grafana/dashboard.json deploy/proxy/nginx.conf
        DESTINATION share/hap-hall)
install(FILES README.md DESTINATION share/doc/hap-hall OPTIONAL)
install(DIRECTORY docs DESTINATION share/doc/hap-hall OPTIONAL)

# The units and the settings file name the package's paths and user, so only the package has them.
function(hap_unit UNIT ADMIN_PORT COMMAND DESCRIPTION)
    configure_file(deploy/debian/unit.service.in units/${UNIT}.service @ONLY)
    install(FILES ${CMAKE_BINARY_DIR}/units/${UNIT}.service DESTINATION lib/systemd/system
            COMPONENT debian EXCLUDE_FROM_ALL)
endfunction()

hap_unit(hap-hall 9180 "hap up --data /var/lib/hap-hall" "Hap Hall, whole on one machine")
hap_unit(hap-gateway 9181 hap-gateway "Hap Hall's gateway")
hap_unit(hap-lobby 9182 hap-lobby "Hap Hall's lobby")
hap_unit(hap-timer 9183 hap-timer "Hap Hall's timer")
hap_unit(hap-resolver 9184 hap-resolver "Hap Hall's resolver")
hap_unit(hap-scoring 9185 hap-scoring "Hap Hall's scoring")
install(FILES deploy/debian/settings.env DESTINATION /etc/hap-hall COMPONENT debian EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS "${CMAKE_BINARY_DIR};${PROJECT_NAME};ALL;/"
                                 "${CMAKE_BINARY_DIR};${PROJECT_NAME};debian;/")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst prerm postrm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${PROJECT_SOURCE_DIR}/deploy/debian/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Hap Hall")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Server for the games Hap Hunt, Gyul! Hap! and its duel")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Five services, a web client, and the hap command that runs them.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, passwd, tzdata")
# Not dependencies: a container or a cluster has its Redis elsewhere, and only PNGs need the rest.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
    "redis-server (>= 5:7), librsvg2-bin, fonts-dejavu-core, fonts-symbola, fonts-wqy-microhei")
include(CPack)
