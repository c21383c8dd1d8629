/* All of Gyul! Hap!'s rules but its phases and its clock. */
#pragma once

#include "common/rules/gyul/answers.h"
#include "common/rules/gyul/board.h"
#include "common/rules/gyul/sheet.h"
