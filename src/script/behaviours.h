/* Running a class's callbacks when core says that they are due. */
#ifndef INSTAR_SCRIPT_BEHAVIOURS_H
#define INSTAR_SCRIPT_BEHAVIOURS_H

#include "script/scripts.h"

/* `callbacks` has a bit for each one that the class has. */
behaviour behaviour_for_class(scripts *host, uint32_t callbacks, int32_t order);

/* Returns how often there has been a failure for this type at this line since the latest load. */
uint32_t behaviour_count_failure(scripts *host, uint32_t tag, const char *problem);

/* Stops the instance until a reload, and logs why. */
void behaviour_report_failure(scripts *host, instar_component component, const char *method,
                              const char *problem);

#endif
