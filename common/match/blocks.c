#include "common/match/blocks.h"

audience_t blocks_made_by(const match_t *match, unsigned seat) {
    audience_t slots = match->seats[seat].blocked;
    audience_t seats = 0;
    for (unsigned other = 0; slots && other < match->seat_count; other++)
        if (slots & seat_bit(match->seats[other].slot)) seats |= seat_bit(other);
    return seats;
}

audience_t blocks_against(const match_t *match, unsigned slot) {
    audience_t seats = 0;
    for (unsigned seat = 0; seat < match->seat_count; seat++)
        if (match->seats[seat].blocked & seat_bit(slot)) seats |= seat_bit(seat);
    return seats;
}

void blocks_clear_seat(match_t *match, unsigned seat) {
    seat_t *held = &match->seats[seat];
    held->blocked = held->block_changes = 0;
    for (unsigned other = 0; other < match->seat_count; other++)
        match->seats[other].blocked &= ~seat_bit(held->slot);
}
