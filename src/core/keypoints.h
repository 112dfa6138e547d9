/* The rules that a sequence's keypoints follow, and the line through them. */
#ifndef INSTAR_CORE_KEYPOINTS_H
#define INSTAR_CORE_KEYPOINTS_H

#include "core/sequences.h"

bool keypoints_check_count(size_t count, reason *why);
bool keypoints_check(const value_type *type, const instar_keypoint *keypoints, size_t count,
                     reason *why);

/* The one form of a checked keypoint, in which equal ones have equal bytes. */
instar_keypoint keypoint_canonical(const value_type *type, const instar_keypoint *keypoint);

/* The keypoint at or before `time`, which is at least 0 and below 1. The next one is after it. */
const instar_keypoint *curve_span(const curve *line, double time);

instar_keypoint curve_evaluate(const curve *line, double time);

#endif
