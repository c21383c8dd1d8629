hap_program(hap cli hap_service hap_record PkgConfig::CURL ${CSV_LIBRARY})

add_subdirectory(web)
