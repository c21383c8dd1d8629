/* What `hap admin` can do once it is connected. Each prints its result, or leaves a problem. */
#pragma once

#include "clients/cli/admin/context.h"

/* In deployment.c. */
status_t admin_copies(admin_t *admin);
status_t admin_overdue(admin_t *admin);
status_t admin_damaged(admin_t *admin);

/* In matches.c. */
status_t admin_matches(admin_t *admin);
status_t admin_match(admin_t *admin);
status_t admin_put_back(admin_t *admin);

/* In backup.c. */
status_t admin_backup(admin_t *admin);
