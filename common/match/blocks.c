#include "common/match/blocks.h"

static audience_t seats_in(const match_t *match, audience_t slots) {
    audience_t seats = 0;
    for (unsigned other = 0; slots && other < match->seat_count; other++)
        if (slots & seat_bit(match->seats[other].slot)) seats |= seat_bit(other);
    return seats;
}

audience_t blocks_made_by(const match_t *match, unsigned seat) {
    return seats_in(match, match->seats[seat].blocked);
}

audience_t blocks_muted_by(const match_t *match, unsigned seat) {
    return seats_in(match, blocks_muted_slots(&match->seats[seat]));
}

audience_t blocks_against(const match_t *match, unsigned slot) {
    audience_t seats = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (blocks_muted_slots(&match->seats[seat]) & seat_bit(slot)) seats |= seat_bit(seat);
    return seats;
}

void blocks_clear_seat(match_t *match, unsigned seat) {
    seat_t *held = &match->seats[seat];
    held->blocked = held->unmuted = held->block_changes = 0;
    for (unsigned other = 0; other < match->seat_count; other++) {
        match->seats[other].blocked &= ~seat_bit(held->slot);
        match->seats[other].unmuted &= ~seat_bit(held->slot);
    }
}

void blocks_restore_seat(match_t *match, unsigned seat, const seat_t *before) {
    /* The slots whose players are the same as then. The host's is always among them. */
    audience_t same = seat_bit(HOST_SLOT);
    seat_t *held = &match->seats[seat];
    for (unsigned other = 0; other < match->seat_count; other++) {
        if (match->seats[other].person != before[other].person) continue;
        same |= seat_bit(before[other].slot);
        match->seats[other].blocked |= before[other].blocked & seat_bit(held->slot);
        match->seats[other].unmuted |= before[other].unmuted & seat_bit(held->slot);
    }
    held->blocked = before[seat].blocked & same;
    held->unmuted = before[seat].unmuted & same;
    held->block_changes = before[seat].block_changes;
}
