converter_sources += litl/checksum.c litl/decoder.c litl/definition.c litl/record.c
