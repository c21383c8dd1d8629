/* `hap watch`: follows a match until it ends. */
#include "clients/cli/play/feed.h"
#include "clients/cli/subcommand.h"

int watch_main(cli_t *cli) {
    feed_t feed = {0};
    const flag_t flags[] = {
        {"json", NULL, "Print each message of the stream as a line of JSON", .on = &feed.as_json},
        {0},
    };
    const syntax_t syntax = {
        .usage = "watch [LINK] [flags]",
        .about = "Follows a match until it ends, as a player, the host or a spectator.",
        .flags = flags,
        .more_flags = access_flags(&cli->client->access, cli->arena),
        .words_max = 1,
    };
    access_t *access = &cli->client->access;
    if (flags_parse(&syntax, cli->argc, cli->argv)) access->token = cli->argv[1];
    access->takes_moderator_key = true;
    if (access_resolve(access, cli->arena, true, cli->problem) != STATUS_OK ||
        access_require_match(access, cli->problem) != STATUS_OK) {
        return EXIT_USAGE;
    }
    bool has_started = feed_start(&feed, cli->client, cli->problem) == STATUS_OK;
    watch_result_t result = has_started ? WATCH_TIMEOUT : WATCH_REFUSED;
    while (result != WATCH_ENDED && result != WATCH_REFUSED) {
        result = feed_next(&feed, -1, 10000, cli->problem);
    }
    feed_fini(&feed);
    return result == WATCH_ENDED ? 0 : EXIT_FAILED;
}
