/* `hap replay`: audits an exported match, without a server. */
#pragma once

int replay_main(int argc, char **argv);
