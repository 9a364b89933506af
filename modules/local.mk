builtin_module_sources = \
	modules/builtin.c \
	modules/pthread/functions.def modules/pthread/locks.h modules/pthread/parameters.h \
	modules/pthread/table.c modules/pthread/table.h \
	modules/pthread/threads.c modules/pthread/wrappers.c
