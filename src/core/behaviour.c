#include "core/behaviour.h"

const char *const callback_names[CALLBACK_COUNT] = {
    [CALLBACK_FIXED_UPDATE] = "FixedUpdate", [CALLBACK_UPDATE] = "Update",
    [CALLBACK_LATE_UPDATE] = "LateUpdate",   [CALLBACK_AWAKE] = "Awake",
    [CALLBACK_ENABLE] = "OnEnable",          [CALLBACK_START] = "Start",
    [CALLBACK_DISABLE] = "OnDisable",        [CALLBACK_DESTROY] = "OnDestroy",
    [CALLBACK_RELOAD] = "OnReload",
};
