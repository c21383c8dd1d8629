/* All of Gyul! Hap!'s rules but its phases and its clock. */
#pragma once

#include "common/games/gyul/rules/answers.h"
#include "common/games/gyul/rules/board.h"
#include "common/games/gyul/rules/sheet.h"
#include "common/games/gyul/rules/shuffle.h"
