/* All of the inspector but its socket: the site, and what answers the page's requests. */
#ifndef INSTAR_INSPECTOR_SERVICE_H
#define INSTAR_INSPECTOR_SERVICE_H

#include "base/number_text.h"
#include "http/site.h"
#include "inspector/picture.h"

#include <instar/tools.h>

enum {
    SERVICE_MAX_ROUTES = 3,
};

/* It points into itself, so it may not move while it is open. */
typedef struct service {
    instar_editor *editor;
    instar_tools *tools;
    http_site site;
    http_route routes[SERVICE_MAX_ROUTES];
    picture_source pictures;
    char run[HTTP_TOKEN_SIZE];         /* tells this run of the game from others; no secret */
    char restart_key[HTTP_TOKEN_SIZE]; /* see restart.h */
    char rest[NUMBER_TEXT_SIZE];       /* a header of the latest response */
} service;

/* Close it even if this fails. */
bool service_open(service *opened, instar_editor *editor);
void service_close(service *opened);

#endif
