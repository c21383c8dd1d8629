/* The one result type, numbered as gRPC's codes, and the sentence that goes with a failure. */
#pragma once

#include <stdint.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))

typedef enum {
    STATUS_OK = 0,
    STATUS_CANCELED = 1,
    STATUS_UNKNOWN = 2,
    STATUS_INVALID_ARGUMENT = 3,
    STATUS_DEADLINE_EXCEEDED = 4,
    STATUS_NOT_FOUND = 5,
    STATUS_ALREADY_EXISTS = 6,
    STATUS_PERMISSION_DENIED = 7,
    STATUS_RESOURCE_EXHAUSTED = 8,
    STATUS_FAILED_PRECONDITION = 9,
    STATUS_ABORTED = 10,
    STATUS_OUT_OF_RANGE = 11,
    STATUS_UNIMPLEMENTED = 12,
    STATUS_INTERNAL = 13,
    STATUS_UNAVAILABLE = 14,
    STATUS_DATA_LOSS = 15,
    STATUS_UNAUTHENTICATED = 16,
    STATUS_COUNT
} status_t;

enum { PROBLEM_SIZE = 400, PROBLEM_NAME_SIZE = 96, PROBLEM_PARAMS_SIZE = 600 };

/* Why a call failed: the cause, and what would be accepted. It is flat, and may be copied. */
typedef struct {
    char text[PROBLEM_SIZE]; /* In English, and always valid UTF-8. */
    /* The same without English, which refusal.h reads and writes. */
    char key[PROBLEM_NAME_SIZE];
    char field[PROBLEM_NAME_SIZE];
    uint16_t prefix_size; /* How much of `text` names fields, before the key's sentence begins. */
    uint16_t params_size;
    uint8_t params[PROBLEM_PARAMS_SIZE];
} problem_t;

/* Connect's name for a code, such as "invalid_argument". */
const char *status_name(status_t status);

/* The code of that name; STATUS_UNKNOWN if there is none. */
status_t status_parse(const char *name);

/* Writes a sentence that has no key, for an operator, and returns `status`. `problem` may be NULL
 * when nobody will read it. What a client is told goes through REFUSE() instead. */
status_t problem_set(problem_t *problem, status_t status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Puts "context: " before the sentence, for an operator, and returns `status`. */
status_t problem_prefix(problem_t *problem, status_t status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Returns from the calling function if `call` fails. Only where nothing needs releasing. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        status_t tried_ = (call);                                                                  \
        if (tried_ != STATUS_OK) return tried_;                                                    \
    } while (0)
