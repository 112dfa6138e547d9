/* Asks an inspector over loopback for what its page asks, as often, and rests when it is told to.
 */
#ifndef INSTAR_BENCH_PAGE_CLIENT_H
#define INSTAR_BENCH_PAGE_CLIENT_H

#include <instar/base.h>

typedef struct page_client page_client;

/* `window` is the members of the viewport's rectangle, as JSON. */
page_client *page_client_open(const char *link, instar_uuid selected, const char *window);

/* Takes the answers that have come, and sends the requests that are due. It never waits. */
void page_client_run(page_client *page, double now);

/* Ends the program if some panel never got its answer. */
void page_client_close(page_client *page);

#endif
