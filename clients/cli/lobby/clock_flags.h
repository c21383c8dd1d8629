/* The flags of `hap create` that are about the clock. They override the settings file. */
#pragma once

#include "clients/cli/base/flags.h"
#include "common/base/arena.h"
#include "hap/v1/lobby.pb-c.h"

#define EXTENSIONS_NOT_GIVEN UINT32_MAX

/* Start with `extensions` at EXTENSIONS_NOT_GIVEN, and the rest zeroed. */
typedef struct {
    const char *at, *zone, *first_day, *skip, *preset;
    bool no_early_close;
    uint32_t extensions;
} clock_flags_t;

/* Also gives a schedule that has no zone the reader's. */
void clock_flags_apply(const clock_flags_t *flags, Hap__V1__CreateMatchRequest *request,
                       arena_t *arena);
