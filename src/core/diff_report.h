/* Collects differences into an instar_diff. Running out of memory shows only at the end. */
#ifndef INSTAR_CORE_DIFF_REPORT_H
#define INSTAR_CORE_DIFF_REPORT_H

#include "base/array.h"
#include "base/text_buffer.h"

#include <instar/history.h>

enum {
    DIFF_TEXT_SIZE = 320,
};

/* One value in words. It is passed by value, so that a call can make one for each side. */
typedef struct diff_text {
    char text[DIFF_TEXT_SIZE];
} diff_text;

/* What a difference is in. NULL is the empty text. */
typedef struct diff_subject {
    instar_difference_kind kind;
    instar_uuid object_id;
    const char *object, *component;
} diff_subject;

typedef struct diff_report {
    size_t limit, total;
    ARRAY(instar_difference) listed; /* without their texts */
    text_buffer texts;               /* five for each, every one with its zero */
    text_buffer lines;
} diff_report;

diff_report diff_report_begin(const instar_allocator *allocator, size_t limit);
void diff_report_add(diff_report *report, const diff_subject *subject, const char *field,
                     diff_text first, diff_text second);

/* Frees the report. The result is one block, or NULL if there was no memory. */
instar_diff *diff_report_finish(diff_report *report);

/* Makes the two texts only if the difference is going to be listed. */
#define DIFF_ADD(report, subject, field, first, second)                                            \
    ((report)->total < (report)->limit                                                             \
         ? diff_report_add((report), (subject), (field), (first), (second))                        \
         : (void)(report)->total++)

diff_text diff_format(const char *format, ...) PRINTF_LIKE(1);
diff_text diff_number(double number);
diff_text diff_id(instar_uuid id);

/* In quotes. A long one is cut to the part around the byte at `focus`. */
diff_text diff_quoted(instar_text text, size_t focus);

#endif
