converter_sources += \
	convert/stats/analyses.h \
	convert/stats/calls.c convert/stats/calls.h \
	convert/stats/collectives.c \
	convert/stats/csv.c \
	convert/stats/deadlocks.c \
	convert/stats/files.c \
	convert/stats/functions.c \
	convert/stats/in_flight.c convert/stats/in_flight.h \
	convert/stats/json.c \
	convert/stats/locks.c \
	convert/stats/matrix.c \
	convert/stats/messages.c \
	convert/stats/one_sided.c \
	convert/stats/open_calls.c convert/stats/open_calls.h \
	convert/stats/overview.c \
	convert/stats/plain_text.c \
	convert/stats/ranks.c \
	convert/stats/render.h \
	convert/stats/run.c convert/stats/run.h \
	convert/stats/sites.c \
	convert/stats/sizes.c \
	convert/stats/sparse.c convert/stats/sparse.h \
	convert/stats/stats.c convert/stats/stats.h \
	convert/stats/study.c convert/stats/study.h \
	convert/stats/table.c convert/stats/table.h \
	convert/stats/traffic.c convert/stats/traffic.h
