/* `hap admin`: an operator's view of a deployment. */
#pragma once

int admin_main(int argc, char **argv);
