contrib_cli_libcli_la_SOURCES += contrib/cli/explain/explain.c contrib/cli/explain/explain.h
contrib_cli_libcli_la_SOURCES += contrib/cli/explain/story.c contrib/cli/explain/story.h
contrib_cli_libcli_la_SOURCES += contrib/cli/explain/job_note.c contrib/cli/explain/job_note.h
contrib_cli_libcli_la_SOURCES += contrib/cli/explain/past_job.c contrib/cli/explain/past_job.h
contrib_cli_libcli_la_SOURCES += contrib/cli/explain/past_story.c contrib/cli/explain/past_story.h
