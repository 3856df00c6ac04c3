EXTRA_DIST += tests/fuzz/run tests/fuzz/fuzz.h
EXTRA_DIST += tests/fuzz/history.c tests/data/history
EXTRA_DIST += tests/fuzz/settings.c tests/data/settings
EXTRA_DIST += tests/fuzz/state.c tests/data/state
