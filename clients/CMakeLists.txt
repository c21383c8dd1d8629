hap_program(hap cli hap_service hap_record PkgConfig::CURL)

add_subdirectory(web)
