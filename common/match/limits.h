/* The limits and defaults that every game shares. Only admission and the server's own timing use
 * them, never a replay, so any of them may change without touching a stored match.
 *
 * Every quota is one seat's own, or the host's, and is spent only by its owner's commands: a flood
 * stops nobody else, and a refusal says nothing of anybody else. */
#pragma once

enum {
    DAY_SECONDS = 24 * 3600,

    /* Defaults. */
    LIVE_SECONDS = 60,
    CORRESPONDENCE_SECONDS = DAY_SECONDS,
    LIVE_OPEN_SECONDS = 30 * 60,
    CORRESPONDENCE_OPEN_SECONDS = 7 * DAY_SECONDS,
    PLAYER_EXTENSION_SECONDS = 12 * 3600,
    /* G6. A scheduled deadline is at least this far away. It is an hour less than an extension, so
     * that the phase after an extended one is back on time. */
    SCHEDULE_NOTICE_SECONDS = 11 * 3600,
    /* A reminder comes a quarter of the phase before its deadline, but no earlier than this. */
    REMINDER_LEAD_MAX_SECONDS = 4 * 3600,

    /* The longest phase, the most time that an extension may leave, and the longest pause. */
    PHASE_SECONDS_MAX = 30 * DAY_SECONDS,
    PLAYER_EXTENSIONS_MAX = 10,
    SKIP_DAYS_MAX = 64,
    FIRST_DAY_AHEAD_DAYS_MAX = 400,
    MISSED_ROUNDS_MAX = 100,

    TITLE_CHARACTERS_MAX = 80,
    SEED_CHARACTERS_MAX = 200,
    REASON_CHARACTERS_MAX = 200,
    CHAT_CHARACTERS_MAX = 500,
    URL_CHARACTERS_MAX = 1000,
    USER_ID_BYTES_MAX = 128,
    CHANNEL_CHANGES_MAX = 20, /* Of the public channel, or of one player's. */
    LABELS_MAX = 16,
    LABEL_KEY_CHARACTERS_MAX = 64,
    LABEL_VALUE_CHARACTERS_MAX = 256,
    COMMAND_BYTES_MAX = 4096,
    CREATE_BYTES_MAX = 32 * 1024,

    /* A command costs one action for every ACTION_BYTES that it begins. */
    ACTION_BYTES = 128,
    /* Talk is limited by a count for each phase, and by the game's bytes for the whole match. */
    PHASE_TALKS_MAX = 200,
    TALK_OVERHEAD_BYTES = 100,
    /* A seat's next player may send at least this much, whatever the last one sent. */
    FRESH_TALK_BYTES = 10 * 1000,
    /* Extensions, pauses and replacements. Closing, resuming and aborting are free. */
    HOST_CONTROLS_MAX = 300,
    /* Each lets two phases be played again, with new quotas, so this bounds the log. */
    REOPENINGS_MAX = 20,
    /* The pauses and extensions of a host who plays, so that she cannot put off a loss. */
    PLAYING_HOST_DELAYS_MAX = 5,
    /* The API key has as many reissues again, so that a leaked host's token cannot use up its
     * remedy. */
    REISSUES_MAX = 100,
    REISSUE_SECRET_CHARACTERS_MIN = 16,
    REISSUE_SECRET_CHARACTERS_MAX = 128,
    /* At a time, and in a match's whole life. A token has one byte for a co-host's number. */
    COHOSTS_MAX = 5,
    COHOSTS_EVER_MAX = 50,
    /* After this many have left an open match, those who are seated have to stay. */
    LEAVES_MAX = 100,
    /* After a seat's blocks have changed this often, the match follows no more of its unblocks. */
    BLOCK_CHANGES_MAX = 100,
    /* After this many rematches have ended before they began, no more can be asked for. */
    REMATCHES_MAX = 20,
    /* The messages that one person may report in a match. */
    ABUSE_REPORTS_MAX = 20,
    /* The messages that a moderator may read on each side of a reported one (rule K). */
    ABUSE_CONTEXT_LINES = 10,
    /* Only undoing is counted, which bounds the log and still lets anybody be silenced. */
    SILENCES_UNDONE_MAX = 300,

    ABUSE_PAGE_SIZE = 200,
    EVENTS_PAGE_SIZE = 200,
    ROUNDS_PAGE_SIZE = 25,
};
