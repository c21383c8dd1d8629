#include "common/match/screening.h"

#include "common/auth/user.h"

const screened_user_t *screening_find(const screening_t *screening, const char *key) {
    for (size_t i = 0; screening && i < screening->n_users; i++)
        if (strcmp(screening->users[i]->key, key) == 0) return screening->users[i];
    return NULL;
}

bool screening_is_user(const char *user_id, const char *key) {
    return user_id && strcmp(player_key(user_id).text, key) == 0;
}
