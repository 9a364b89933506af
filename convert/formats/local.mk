converter_sources += \
	convert/formats/format.h convert/formats/formats.c \
	convert/formats/output.c convert/formats/output.h \
	convert/formats/pairing.c convert/formats/pairing.h \
	convert/formats/scratch.c convert/formats/scratch.h \
	convert/formats/worker.c convert/formats/worker.h

if HAVE_OTF2
converter_sources += \
	convert/formats/otf2.c \
	convert/formats/otf2_accesses.c \
	convert/formats/otf2_archive.c convert/formats/otf2_archive.h \
	convert/formats/otf2_catalogue.c convert/formats/otf2_catalogue.h \
	convert/formats/otf2_definitions.c convert/formats/otf2_definitions.h \
	convert/formats/otf2_locations.c convert/formats/otf2_locations.h \
	convert/formats/otf2_messages.c \
	convert/formats/otf2_record.c convert/formats/otf2_record.h \
	convert/formats/otf2_translation.c convert/formats/otf2_translation.h
endif

if HAVE_GTG
converter_sources += \
	convert/formats/gtg_chart.c convert/formats/gtg_chart.h \
	convert/formats/otf.c \
	convert/formats/paje.c
endif
