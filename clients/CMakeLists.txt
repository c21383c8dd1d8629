hap_program(hap cli hap_match hap_service PkgConfig::CURL)

add_subdirectory(web)
