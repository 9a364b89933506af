check-programs: $(check_PROGRAMS)

check-local: all check-programs
	BUILD=$(abs_builddir) $(srcdir)/tests/run

clean-local:
	rm -rf test-logs fuzz

.PHONY: check-programs

EXTRA_DIST += $(srcdir)/tests/*.bats $(srcdir)/tests/*.bash \
	tests/fuzz tests/lint tests/programs tests/run tests/soak tests/traces
