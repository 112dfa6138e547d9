#include "sound.h"

enum {
    SAMPLES_PER_SECOND = 22050,
    BEEP_SAMPLES = SAMPLES_PER_SECOND / 20,
};

static const char *play(instar_engine *engine, const instar_value *arguments, instar_value *results,
                        void *user) {
    (void)engine, (void)results;
    speaker *self = user;
    instar_text name = arguments[0].as.text;
    double volume = arguments[1].as.number;
    double hertz = 200 + SDL_crc32(0, name.data, name.length) % 600;
    float beep[BEEP_SAMPLES];
    self->played++;
    /* There is no mixer, so a sound that would have to wait is dropped. */
    if (self->device && SDL_GetQueuedAudioSize(self->device) < sizeof beep) {
        for (int i = 0; i < BEEP_SAMPLES; i++) {
            double fade = 1 - (double)i / BEEP_SAMPLES;
            bool is_high = (int)(2 * hertz * i / SAMPLES_PER_SECOND) % 2;
            beep[i] = (float)(volume * fade * (is_high ? 0.1 : -0.1));
        }
        SDL_QueueAudio(self->device, beep, sizeof beep);
    }
    return NULL;
}

bool speaker_register(speaker *self, instar_engine *engine) {
    const SDL_AudioSpec format = {
        .freq = SAMPLES_PER_SECOND, .format = AUDIO_F32SYS, .channels = 1, .samples = 512};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) {
        self->device = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
        SDL_PauseAudioDevice(self->device, 0);
    }
    const instar_field_desc arguments[] = {
        {.name = "sound", .kind = INSTAR_STRING},
        {.name = "volume",
         .kind = INSTAR_F64,
         .default_value = instar_value_number(1),
         .min = instar_value_number(0),
         .max = instar_value_number(1)},
    };
    const instar_function_desc desc = {
        .name = "playSound",
        .description = "Plays a sound once.",
        .arguments = arguments,
        .argument_count = sizeof arguments / sizeof *arguments,
        /* A side effect is skipped in a replay, so that no sound is heard twice. */
        .flags = INSTAR_FUNCTION_SIDE_EFFECT | INSTAR_FUNCTION_LEAF,
        .call = play,
        .user = self,
    };
    return instar_function_register(engine, &desc);
}
