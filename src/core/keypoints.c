#include "core/keypoints.h"

#include "base/number_text.h"

#include <float.h>
#include <math.h>

bool keypoints_check_count(size_t count, reason *why) {
    if (count < 2) {
        return refuse(why, INSTAR_ERROR_VALUE,
                      "there must be at least two keypoints, one at time 0 and one at time 1");
    }
    return count <= INSTAR_MAX_KEYPOINTS ||
           refuse(why, INSTAR_ERROR_LIMIT, "there are %zu keypoints, and the limit is %d", count,
                  INSTAR_MAX_KEYPOINTS);
}

static bool refuse_number(reason *why, size_t index, const char *what, double number,
                          const char *rule) {
    char text[NUMBER_TEXT_SIZE];
    number_format_double(number, text);
    return refuse(why, INSTAR_ERROR_VALUE, "keypoint %zu: the %s is %s, and %s", index + 1, what,
                  text, rule);
}

static bool check_time(const instar_keypoint *keypoints, size_t index, size_t count, reason *why) {
    double time = keypoints[index].time;
    const char *rule = NULL;
    if (!(time >= 0 && time <= 1)) {
        rule = "must be from 0 to 1";
    } else if (index == 0 && time != 0) {
        rule = "the first must be 0";
    } else if (index > 0 && time < keypoints[index - 1].time) {
        rule = "may not be below the one before it; put the keypoints in order of time";
    } else if (index == count - 1 && time != 1) {
        rule = "the last must be 1";
    }
    return !rule || refuse_number(why, index, "time", time, rule);
}

/* Hosts draw with floats, so every number has to fit one. */
static bool check_value(const value_type *type, const instar_keypoint *keypoint, size_t index,
                        reason *why) {
    for (size_t part = 0; part < type->parts; part++) {
        if (!(fabs(keypoint->value[part]) <= FLT_MAX)) {
            return refuse_number(why, index, "value", keypoint->value[part],
                                 "must be finite and fit a float");
        }
    }
    if (!type->info.has_envelope && keypoint->envelope != 0) {
        return refuse(why, INSTAR_ERROR_VALUE, "keypoint %zu: a %s has no envelope", index + 1,
                      type->name);
    }
    return (keypoint->envelope >= 0 && keypoint->envelope <= FLT_MAX) ||
           refuse_number(why, index, "envelope", keypoint->envelope,
                         "must be zero or more and fit a float");
}

bool keypoints_check(const value_type *type, const instar_keypoint *keypoints, size_t count,
                     reason *why) {
    bool is_valid = keypoints_check_count(count, why);
    for (size_t i = 0; is_valid && i < count; i++) {
        is_valid = check_time(keypoints, i, count, why) && check_value(type, &keypoints[i], i, why);
    }
    return is_valid;
}

/* 0.1 and 0.1f both become 0.1, so a colour is the same whether it came as a list or as a value,
 * and a file shows the digits that were typed. */
static double shortest_as_float(double number) {
    char text[NUMBER_TEXT_SIZE];
    double shortest = 0;
    number_parse_double(text, number_format_float((float)number, text), &shortest);
    return fabs(shortest) <= FLT_MAX && (float)shortest == (float)number ? shortest : (float)number;
}

instar_keypoint keypoint_canonical(const value_type *type, const instar_keypoint *keypoint) {
    /* Adding zero turns a negative zero into a positive one. */
    instar_keypoint result = {.time = keypoint->time + 0.0, .envelope = keypoint->envelope + 0.0};
    for (size_t part = 0; part < type->parts; part++) {
        double number = keypoint->value[part];
        result.value[part] = (type->parts > 1 ? shortest_as_float(number) : number) + 0.0;
    }
    return result;
}

const instar_keypoint *curve_span(const curve *line, double time) {
    const instar_keypoint *before = line->keypoints;
    for (size_t spans = line->count - 1; spans > 1; spans -= spans / 2) {
        before += before[spans / 2].time <= time ? spans / 2 : 0;
    }
    return before;
}

instar_keypoint curve_evaluate(const curve *line, double time) {
    if (time >= 1) {
        return line->keypoints[line->count - 1];
    }
    time = time > 0 ? time : 0;
    const instar_keypoint *before = curve_span(line, time);
    const instar_keypoint *after = before + 1;
    double share = (time - before->time) / (after->time - before->time);
    instar_keypoint result = {
        .time = time,
        .envelope = before->envelope + (after->envelope - before->envelope) * share,
    };
    for (size_t part = 0; part < INSTAR_KEYPOINT_PARTS; part++) {
        result.value[part] =
            before->value[part] + (after->value[part] - before->value[part]) * share;
    }
    return result;
}
