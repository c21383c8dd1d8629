hap_program(hap cli hap_worker PkgConfig::CURL)

add_subdirectory(web)
