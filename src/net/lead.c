/* A client runs ahead of the server, by just enough that each command is there before its tick.
 * The server reports the newest command that it has, which shows delay, jitter and loss at once. */
#include "net/client.h"

#include <math.h>

enum {
    SAMPLES_TO_JUDGE = 60,
    SAMPLES_TO_JUDGE_WHEN_LATE = 6,
    LEAST_MARGIN = 2, /* ticks */
    MOST_MARGIN = MOST_COMMANDS_SENT - 4,
    MARGIN_PER_SPREAD = 3,
    TOLERATED_EXCESS = 2,
};

/* The spread is how far the margin has dipped below its mean. It starts as that of a bad link. */
static const double first_spread = 3;
static const double least_real_spread = 0.5;
static const double slow_decay = 0.9;
static const double quick_decay = 0.5;

static double wanted_margin(const lead_control *lead) {
    return fmin(LEAST_MARGIN + lead->spread * MARGIN_PER_SPREAD, MOST_MARGIN);
}

static void judge(instar_client *client) {
    lead_control *lead = &client->lead;
    double mean = lead->sum / lead->sample_count;
    double dip = mean - lead->least;
    lead->spread = fmax(dip, lead->spread * (dip < least_real_spread ? quick_decay : slow_decay));
    double excess = mean - wanted_margin(lead);
    if (excess < -least_real_spread) {
        lead->hurries = (uint32_t)fmin(ceil(-excess), MOST_COMMANDS_SENT);
    } else if (excess > TOLERATED_EXCESS) {
        lead->holds = (uint32_t)fmin(fmax(excess / 2 - TOLERATED_EXCESS, 1), MOST_COMMANDS_SENT);
    }
    if (lead->hurries > 0 || lead->holds > 0) {
        lead->valid_from = client->newest_command + lead->hurries + 1;
    }
    lead->sample_count = 0;
}

void lead_note_clock(instar_client *client, uint64_t tick, uint64_t newest_command) {
    lead_control *lead = &client->lead;
    lead->is_server_paused = lead->is_running && tick == client->server_tick;
    lead->needs_reset |= !lead->is_running || tick < client->server_tick;
    if (lead->needs_reset || lead->is_server_paused || newest_command < lead->valid_from ||
        newest_command > client->newest_command) {
        lead->sample_count = 0;
        return;
    }
    double margin = (double)newest_command - (double)tick;
    lead->sum = lead->sample_count > 0 ? lead->sum + margin : margin;
    lead->least = lead->sample_count > 0 ? fmin(lead->least, margin) : margin;
    lead->sample_count++;
    if (lead->sample_count * client->moments_per_update >=
        (lead->least < 1 ? SAMPLES_TO_JUDGE_WHEN_LATE : SAMPLES_TO_JUDGE)) {
        judge(client);
    }
}

uint64_t lead_reset(instar_client *client, double tick_seconds) {
    lead_control *lead = &client->lead;
    *lead = (lead_control){.is_running = true,
                           .is_server_paused = lead->is_server_paused,
                           .spread = lead->is_running ? lead->spread : first_spread};
    double ticks = client->wire.stats.round_trip / tick_seconds + wanted_margin(lead);
    lead->valid_from = client->server_tick + (uint64_t)fmin(ceil(ticks), MOST_LEAD - 1);
    return lead->valid_from++;
}
