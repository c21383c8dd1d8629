#include "common/games/gyul/supplied.h"

const game_setting_t gyul_own_settings[] = {
    {"gyul_rules", "gyulRules"},
    {"gyul_boards", "gyulBoards"},
    {0},
};

status_t supplied_read(const entry_t *entry, arena_t *arena, gyul_board_t **boards,
                       problem_t *problem) {
    const Hap__V1__CreateMatchRequest *request = entry->created->request;
    *boards = ARENA_ARRAY(arena, gyul_board_t, request->n_gyul_boards);
    for (size_t i = 0; i < request->n_gyul_boards; i++) {
        const Hap__V1__GyulBoard *board = request->gyul_boards[i];
        TRY_FIELD(gyul_board_parse(*boards + i, board->symbols, board->n_symbols, problem),
                  "gyulBoards[%zu]", i);
    }
    return STATUS_OK;
}

status_t supplied_admit(const entry_t *entry, unsigned boards_max,
                        Hap__V1__DecidedSettings *decided, arena_t *arena, problem_t *problem) {
    size_t count = entry->created->request->n_gyul_boards;
    if (count > boards_max)
        return REFUSE(problem, STATUS_INVALID_ARGUMENT, KEY_GYUL_CALL_TOO_MANY_BOARDS,
                      .field = "gyulBoards", .max = boards_max);
    /* A person who supplied the boards has seen them. */
    if (count > 0 && entry->role == HAP__V1__ROLE__ROLE_USER) decided->rated = false;
    return supplied_read(entry, arena, &(gyul_board_t *){NULL}, problem);
}
