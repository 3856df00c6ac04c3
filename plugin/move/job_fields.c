#include "plugin/move/job_fields.h"

#include "plugin/field_lists.h"

/* As __builtin_classify_type() numbers them */
enum {
	CLASS_POINTER = 5,
	CLASS_STRUCT = 12
};

/* clang-format off */
#define KIND_OF(member) _Generic((member), \
	char *: FIELD_STRING, \
	bitstr_t *: FIELD_BITMAP, \
	list_t *: FIELD_LIST, \
	default: __builtin_classify_type(member) == CLASS_POINTER ? FIELD_POINTER : \
		 __builtin_classify_type(member) >= CLASS_STRUCT ? FIELD_STRUCT : \
		 FIELD_NUMBER)

#define DESCRIBE(type, name) { #name, offsetof(type, name), \
	sizeof(__typeof__(((type *) 0)->name)), KIND_OF(((type *) 0)->name) },
#define OF_JOB(name) DESCRIBE(job_record_t, name)
#define OF_DETAILS(name) DESCRIBE(job_details_t, name)
#define OF_GRES(name) DESCRIBE(gres_job_state_t, name)

const field_t job_fields[] = { JOB_FIELDS(OF_JOB) { 0 } };
const field_t details_fields[] = { DETAILS_FIELDS(OF_DETAILS) { 0 } };
const field_t gres_fields[] = { GRES_FIELDS(OF_GRES) { 0 } };
/* clang-format on */
