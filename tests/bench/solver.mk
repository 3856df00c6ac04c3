EXTRA_PROGRAMS += tests/bench/solver
tests_bench_solver_SOURCES = tests/bench/solver.c
tests_bench_solver_SOURCES += tests/bench/solver_gsl.c tests/bench/solver_gsl.h
tests_bench_solver_LDADD = contrib/cli/libcli.la
