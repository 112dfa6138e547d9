/* Writing records into a client's packets, in rising order of slot. A section that fills its packet
 * goes on in the next. */
#ifndef INSTAR_NET_RECORD_SECTION_H
#define INSTAR_NET_RECORD_SECTION_H

#include "net/server.h"

/* Start one with the first two members. */
typedef struct record_section {
    connection *peer;
    section_kind kind;
    uint32_t next_slot;
    bool is_open;
} record_section;

/* Opens the section even if no record follows. */
void section_open(record_section *open);

/* A size of zero stands for a record that the client may not use. */
void section_write_candidate(record_section *open, const candidate *chosen);

/* Writes the shared records of the mirror's `changed` from `first` up to `end`, which are all in
 * step. */
void section_write_run(record_section *open, const shared_records *shared, size_t first,
                       size_t end);

void section_close(record_section *open);

#endif
