#include "services/scoring/page_token.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/runtime/settings.h"
#include "common/service/paging.h"

/* A cursor is written in hex: its serial, the bits of its rating, and the player's public id. The
 * player's key must not be shown, as it can be checked against guessed user ids. */
enum { WORD_LENGTH = 16, ID_AT = 2 * WORD_LENGTH, CURSOR_LENGTH = ID_AT + PLAYER_ID_LENGTH };

static uint64_t word_parse(const char *text) {
    char word[WORD_LENGTH + 1] = "";
    memcpy(word, text, WORD_LENGTH);
    return strtoull(word, NULL, 16);
}

static status_t cursor_parse(const keys_t *keys, const char *text, board_cursor_t *cursor,
                             problem_t *problem) {
    uint64_t serial = word_parse(text);
    uint64_t bits = word_parse(text + WORD_LENGTH);
    memcpy(&cursor->rating, &bits, sizeof bits);
    if (serial > INT64_MAX || !isfinite(cursor->rating)) return paging_bad_token(problem);
    cursor->serial = (int64_t)serial;
    char id[PLAYER_ID_LENGTH + 1] = "";
    memcpy(id, text + ID_AT, PLAYER_ID_LENGTH);
    return player_id_parse(keys, id, &cursor->player, problem);
}

status_t board_token_parse(const keys_t *keys, const char *text, board_token_t *token,
                           problem_t *problem) {
    *token = (board_token_t){0};
    size_t length = strlen(text);
    if (length < CURSOR_LENGTH) {
        bool is_valid = !*text || settings_parse_number(text, 0, INT32_MAX, &token->first);
        return is_valid ? STATUS_OK : paging_bad_token(problem);
    }
    if (length % CURSOR_LENGTH != 0 || length / CURSOR_LENGTH > BOARD_CURSORS_MAX ||
        strspn(text, "0123456789abcdef") != length)
        return paging_bad_token(problem);
    for (; *text; text += CURSOR_LENGTH)
        TRY(cursor_parse(keys, text, &token->cursors[token->count++], problem));
    return STATUS_OK;
}

void board_token_add(board_token_t *token, board_cursor_t cursor) {
    board_cursor_t *cursors = token->cursors;
    if (token->count > 0 && cursors[token->count - 1].serial == cursor.serial) token->count--;
    if (token->count == BOARD_CURSORS_MAX) {
        cursors[1].serial = cursors[0].serial;
        memmove(cursors, cursors + 1, --token->count * sizeof *cursors);
    }
    cursors[token->count++] = cursor;
}

char *board_token_text(const keys_t *keys, const board_token_t *token, arena_t *arena) {
    char *text = "";
    for (size_t i = 0; i < token->count; i++) {
        const board_cursor_t *cursor = &token->cursors[i];
        uint64_t bits = 0;
        memcpy(&bits, &cursor->rating, sizeof bits);
        text =
            arena_printf(arena, "%s%016" PRIx64 "%016" PRIx64 "%s", text, (uint64_t)cursor->serial,
                         bits, player_id_of(keys, cursor->player.text, arena));
    }
    return text;
}

status_t history_token_parse(const char *text, history_token_t *token, problem_t *problem) {
    *token = (history_token_t){0};
    bool is_valid = *text == 'm'
                        ? settings_parse_number(text + 1, 1, UINT32_MAX, &token->number)
                        : !*text || settings_parse_number(text, 0, INT32_MAX, &token->first);
    return is_valid ? STATUS_OK : paging_bad_token(problem);
}

size_t history_token_first(history_token_t token, uint32_t matches) {
    if (token.number == 0) return token.first;
    return token.number < matches ? matches - token.number : 0;
}

char *history_token_text(uint32_t number, arena_t *arena) {
    return arena_printf(arena, "m%" PRIu32, number);
}
