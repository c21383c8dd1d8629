# Pure: no socket, no Redis, no clock.
hap_library(base hap_tables PkgConfig::SODIUM PkgConfig::ICU m)
hap_library(json hap_base PkgConfig::JANSSON)
hap_library(auth hap_base PkgConfig::CRYPTO PkgConfig::JANSSON)
hap_library(match hap_auth hap_json)
hap_library(games hap_match)
hap_library(record hap_games)

# On the event loop.
hap_library(runtime hap_json hap_match PkgConfig::UV)
hap_library(http hap_runtime PkgConfig::CURL PkgConfig::MD PkgConfig::NGHTTP2 PkgConfig::ZLIB
    ${HTTP_PARSER_LIBRARY})
hap_library(rpc hap_runtime ${ZMQ_LIBRARY})
hap_library(store hap_runtime PkgConfig::HIREDIS PkgConfig::OPENSSL)
hap_library(service hap_rpc hap_store hap_http)
hap_library(worker hap_service hap_record)
