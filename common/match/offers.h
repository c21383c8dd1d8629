/* Offers of trades and gifts, between two players (T1, T3). */
#pragma once

#include "common/match/hunt_table.h"

/* The players' seats and the offer's number between them, so it says nothing of other offers. */
word_t offer_id_of(unsigned from, unsigned to, uint32_t number);

/* The open offer of that id to or from `seat`; NULL if there is none. */
const offer_t *offer_find(const hunt_table_t *table, unsigned seat, const char *id);

/* The offer as one of its two players may see it. */
Hap__V1__Offer *offer_message(const match_t *match, const offer_t *offer, unsigned seat,
                              arena_t *arena);

/* Its terms, face up. */
Hap__V1__Trade *offer_terms(const match_t *match, const hunt_trade_t *trade, arena_t *arena);

/* Such as "gave SRB to bob for move 2.", to follow the name of the player who offered. */
char *offer_deed(const match_t *match, const hunt_trade_t *trade, arena_t *arena);

MUST_CHECK status_t apply_offer_trade(step_t *step);
MUST_CHECK status_t apply_accept_trade(step_t *step);
MUST_CHECK status_t apply_decline_trade(step_t *step);
MUST_CHECK status_t apply_withdraw_trade(step_t *step);
