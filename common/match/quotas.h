/* What one match may hold. Every quota is one seat's own, or the host's, and is spent only by its
 * owner's commands: a flood stops nobody else, and a refusal says nothing of anybody else. */
#pragma once

enum {
    DAY_SECONDS = 24 * 3600,
    /* Of a phase, of the time that an extension may leave, and of a pause. */
    PHASE_SECONDS_MAX = 30 * DAY_SECONDS,
    GYUL_ROUNDS_MAX = 20,

    TITLE_CHARACTERS_MAX = 80,
    SEED_CHARACTERS_MAX = 200,
    REASON_CHARACTERS_MAX = 200,
    CHAT_CHARACTERS_MAX = 500,
    URL_CHARACTERS_MAX = 1000,
    USER_ID_BYTES_MAX = 128,
    COMMAND_BYTES_MAX = 4096,
    CREATE_BYTES_MAX = 32 * 1024,

    /* A seat's actions in one phase. A command is one action for every ACTION_BYTES begun. Taking
     * up, turning down or withdrawing an offer is free. */
    HUNT_ACTIONS_MAX = 100,
    GYUL_ACTIONS_MAX = 250,
    ACTION_BYTES = 128,
    OPEN_OFFERS_MAX = 10,
    SHEET_ANSWERS_MAX = 200,

    /* Messages, cards shown and mutes: a count for each phase, and bytes for the whole match, of
     * which each also costs TALK_OVERHEAD_BYTES. */
    PHASE_TALKS_MAX = 200,
    HUNT_TALK_BYTES_MAX = 400 * 1000,
    GYUL_TALK_BYTES_MAX = 50 * 1000,
    TALK_OVERHEAD_BYTES = 100,
    /* What a seat's next player has at least, whatever the last one said. */
    FRESH_TALK_BYTES = 10 * 1000,

    /* Extensions, pauses and replacements. Closing, resuming and aborting are free. */
    HOST_CONTROLS_MAX = 300,
    /* After so many, those who are seated stay, so that others can still join. */
    LEAVES_MAX = 100,

    EVENTS_PAGE_SIZE = 200,
};
