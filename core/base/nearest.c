#include "base/nearest.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { LONGEST = 64 }; /* characters compared */

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool alike(char a, char b)
{
    return a == b || ((a ^ b) == ('a' ^ 'A') && (a | ' ') >= 'a' && (a | ' ') <= 'z');
}

/* Edits between two names, where swapping neighbours is one edit and letter case is none. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LONGEST);
    size_t columns = strnlen(b, LONGEST);
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t replace = cost[i - 1][j - 1] + (alike(a[i - 1], b[j - 1]) ? 0 : 1);
            cost[i][j] = least(replace, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

/* Whether `name` is `wanted` and a suffix, as "p95_ms" is of "p95". */
static bool adds_suffix(const char *wanted, const char *name)
{
    const char *suffix = strrchr(name, '_');
    size_t length = strlen(wanted);
    return suffix && (size_t)(suffix - name) == length && strncmp(name, wanted, length) == 0;
}

/* Whether `name` is that of an owner and `wanted`, as "fleet.reserve" is of "reserve". */
static bool adds_owner(const char *wanted, const char *name)
{
    const char *dot = strchr(name, '.');
    return dot && (strcmp(dot + 1, wanted) == 0 || adds_suffix(wanted, dot + 1));
}

/* Whether `wanted` is what other tools call `name`. Spelling would lead from it to a wrong one. */
static bool is_synonym(const char *wanted, const char *name)
{
    static const char *const synonyms[][2] = {
        {"swarm", "drone drones uav vehicle"},
        {"goto", "waypoint"},
        {"return", "rtl rth"},
        {"height", "altitude alt"},
        {"rate", "bandwidth bitrate"},
        {"delay", "latency"},
        {"every", "period interval frequency"},
        {"latex", "tex"},
        {"md", "markdown"},
    };
    for (size_t i = 0; i < UAVS_COUNT(synonyms); i++) {
        if (strcmp(name, synonyms[i][0]) == 0) {
            return uavs_words_find(synonyms[i][1], wanted) >= 0;
        }
    }
    return false;
}

void uavs_nearest_offer(struct uavs_nearest *nearest, const char *name)
{
    bool completes = adds_suffix(nearest->wanted, name) || adds_owner(nearest->wanted, name);
    size_t distance =
        completes || is_synonym(nearest->wanted, name) ? 0 : edit_distance(nearest->wanted, name);
    if (nearest->offered == 0 || distance < nearest->distance) {
        nearest->distance = distance;
        snprintf(nearest->best, sizeof nearest->best, "%s", name);
    }
    size_t used = strlen(nearest->list);
    size_t room = sizeof nearest->list - used;
    int wanted = snprintf(nearest->list + used, room, "%s%s", used ? ", " : "", name);
    nearest->list_is_cut |= (size_t)wanted >= room;
    nearest->offered++;
}

void uavs_nearest_offer_words(struct uavs_nearest *nearest, const char *list)
{
    for (struct uavs_words words = {.rest = list}; uavs_words_next(&words);) {
        char name[sizeof nearest->best];
        snprintf(name, sizeof name, "%.*s", (int)words.length, words.word);
        uavs_nearest_offer(nearest, name);
    }
}

bool uavs_nearest_is_close(const struct uavs_nearest *nearest)
{
    return nearest->offered > 0 && nearest->distance <= (strlen(nearest->wanted) + 2) / 3 &&
           !is_synonym(nearest->wanted, nearest->best);
}

const char *uavs_nearest_hint(struct uavs_nearest *nearest)
{
    if (nearest->offered == 0) {
        return "there are none to choose from";
    }
    if (uavs_nearest_is_close(nearest) || is_synonym(nearest->wanted, nearest->best)) {
        snprintf(nearest->hint, sizeof nearest->hint, "did you mean \"%s\"?", nearest->best);
    } else if (nearest->list_is_cut) {
        snprintf(nearest->hint, sizeof nearest->hint, "the nearest is \"%s\"", nearest->best);
    } else {
        snprintf(nearest->hint, sizeof nearest->hint, "use %s%s",
                 nearest->offered > 1 ? "one of " : "", nearest->list);
    }
    return nearest->hint;
}
