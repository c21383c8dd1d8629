/* The secret of a `hap up` whose matches are in somebody else's Redis. Tokens are only good under
 * the secret that made them, so it has to follow the matches and not the folder. */
#pragma once

#include "clients/cli/base/data_folder.h"
#include "common/runtime/settings.h"

/* Makes the folder's `secret` if it is missing, and leaves a copy in Redis unless one is there. A
 * folder that had no secret takes the one from Redis. If Redis is away, the folder's own stands. */
MUST_CHECK status_t up_secret_share(data_folder_t *folder, const settings_t *settings,
                                    problem_t *problem);
