/* uavs-stats: tables, verdicts and figures from result files. */
#include "cli/stats/request.h"

static const struct {
    const char *verbs;
    int (*run)(int argc, char **argv);
} families[] = {
    {STATS_TABLES " airframe", stats_tables},
    {"plot", stats_plot},
    {"report", stats_report},
    {"compare check", stats_gate},
    {"verify", stats_verify},
    {"similarity", stats_similarity},
};

/* What takes no value, in any family. The one without a name is "--". */
static const struct cli_option flags[] = {
    {.name = "all"},    {.name = "allow-incomplete"},
    {.name = "detail"}, {.name = "events"},
    {.name = "forks"},  {.name = "frames"},
    {.name = "logy"},   {.name = "pool"},
    {.name = "same"},   {.name = ""},
};

/* The subcommand chooses whose options the rest are, also those that come before it. */
int main(int argc, char **argv)
{
    const struct cli any = {.options = flags, .noptions = UAVS_COUNT(flags)};
    const char *verb = cli_first_operand(&any, argc, argv);
    for (size_t family = 0; verb && family < UAVS_COUNT(families); family++) {
        if (uavs_words_find(families[family].verbs, verb) >= 0) {
            return families[family].run(argc, argv);
        }
    }
    return stats_tables(argc, argv);
}
