/* The files in StateSaveLocation that the spillway command reads. */
#ifndef SPILLWAY_FILES_H
#define SPILLWAY_FILES_H

#define STATE_FILE "spillway_state"
#define STATUS_FILE "spillway_status"

/*
 * To ask about a job, create an empty file "ask.TOKEN.JOB" in this folder,
 * where TOKEN is a number of the asker's choice and JOB is "12" or "12_3". The
 * plugin replaces it with "answer.TOKEN.JOB", which the asker reads and
 * removes.
 */
#define EXPLAIN_FOLDER "spillway_explain"
#define ASK_PREFIX "ask."
#define ANSWER_PREFIX "answer."

/* A plugin that runs rewrites its status at least this often. */
enum {
	HEARTBEAT_SECONDS = 10
};

#endif
