# Writes DIRECTORY/schema.c, which defines what services/gateway/schema.h declares.
function(embed file name)
    file(READ ${DIRECTORY}/${file} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped ${hex})
    file(SIZE ${DIRECTORY}/${file} size)
    file(APPEND ${DIRECTORY}/schema.c
         "const bytes_t ${name} = {(const uint8_t *)\"${escaped}\", ${size}};\n")
endfunction()

file(WRITE ${DIRECTORY}/schema.c "#include \"services/gateway/schema.h\"\n")
embed(health.binpb schema_health_descriptor_set)
embed(schema.binpb schema_descriptor_set)
embed(openapi.json schema_openapi)
