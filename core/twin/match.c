#include "twin/match.h"

#include <ctype.h>
#include <string.h>

#include "base/nearest.h"

#define USUAL_AIRFRAME "x500"

static enum uavs_status add_frames(struct uavs_hangar *hangar, struct uavs_builder *builder,
                                   const struct uavs_node *parent)
{
    UAVS_EACH_CHILD (node, parent) {
        const char *id = uavs_node_text(node, "id");
        if (id && uavs_spec_find(builder->spec, "airframe", id) == node) {
            struct uavs_airframe *frame =
                UAVS_APPEND(builder->arena, hangar->frames, hangar->count);
            UAVS_TRY(frame ? uavs_airframe_read(builder, node, frame)
                           : uavs_no_memory(builder->err));
        }
    }
    return UAVS_OK;
}

enum uavs_status uavs_hangar_fill(struct uavs_hangar *hangar, struct uavs_builder *builder,
                                  const char *model, struct uavs_where where)
{
    UAVS_TRY(add_frames(hangar, builder, builder->spec->root));
    UAVS_TRY(add_frames(hangar, builder, builder->spec->library));
    hangar->forced = strcmp(model, "auto") != 0;
    struct uavs_nearest nearest = {.wanted = hangar->forced ? model : USUAL_AIRFRAME};
    uavs_nearest_offer(&nearest, "auto");
    for (hangar->usual = 0; hangar->usual < hangar->count; hangar->usual++) {
        const char *id = uavs_airframe_id(&hangar->frames[hangar->usual]);
        if (strcmp(id, nearest.wanted) == 0) {
            return UAVS_OK;
        }
        uavs_nearest_offer(&nearest, id);
    }
    return uavs_fail(builder->err, UAVS_EINPUT, where, "<twin> model=\"%s\" is no airframe; %s",
                     nearest.wanted, uavs_nearest_hint(&nearest));
}

/* Whether the id stands in the text, in any case, as "iris" does in "3DR Iris+" and in "iris2" but
 * not in "Osiris". */
static bool mentions(const char *text, const char *id)
{
    size_t length = strlen(id);
    for (const char *at = text; text && (at = strcasestr(at, id)); at++) {
        unsigned char after = (unsigned char)at[length];
        bool goes_on = isalpha(after) || (isdigit(after) && isdigit((unsigned char)at[length - 1]));
        if ((at == text || !isalnum((unsigned char)at[-1])) && !goes_on) {
            return true;
        }
    }
    return false;
}

/* The longest id wins, so that "x500-heavy" is not taken for "x500". */
static const struct uavs_airframe *named_in(const struct uavs_hangar *hangar, const char *text)
{
    const struct uavs_airframe *best = NULL;
    for (const struct uavs_airframe *frame = hangar->frames; frame < hangar->frames + hangar->count;
         frame++) {
        const char *id = uavs_airframe_id(frame);
        if (mentions(text, id) && (!best || strlen(id) > strlen(uavs_airframe_id(best)))) {
            best = frame;
        }
    }
    return best;
}

/* Crazyswarm calls its vehicles cf1, cf2 and so on. */
static const char *spelt_out(const char *name)
{
    for (const char *at = name; (at = strcasestr(at, "cf")); at++) {
        if ((at == name || !isalnum((unsigned char)at[-1])) && isdigit((unsigned char)at[2])) {
            return "crazyflie";
        }
    }
    return name;
}

/* How many times the larger of two figures is the smaller; 1 if the log lacks its own. */
static double disparity(double logged, double own)
{
    return logged > 0 ? uavs_max(logged / own, own / logged) : 1;
}

static bool has_rotors(const struct uavs_airframe *frame, const struct uavs_track *track)
{
    return track->rotors <= 0 || frame->values[FRAME_ROTOR_X].count == (size_t)track->rotors;
}

static const struct uavs_airframe *nearest_in_size(const struct uavs_hangar *hangar,
                                                   const struct uavs_track *track)
{
    const struct uavs_airframe *best = NULL;
    double least = 2; /* an airframe that is further off is no match */
    for (const struct uavs_airframe *frame = hangar->frames; frame < hangar->frames + hangar->count;
         frame++) {
        double off = uavs_max(disparity(track->mass_kg, uavs_figure(frame, FRAME_MASS)),
                              disparity(track->size_m, 2 * uavs_figure(frame, FRAME_RADIUS)));
        if (has_rotors(frame, track) && off < least) {
            best = frame;
            least = off;
        }
    }
    return best;
}

struct uavs_airframe_match uavs_hangar_match(const struct uavs_hangar *hangar,
                                             const struct uavs_track *track)
{
    const struct uavs_airframe *usual = &hangar->frames[hangar->usual];
    const struct uavs_airframe *frame;
    if (hangar->forced) {
        return (struct uavs_airframe_match){usual, UAVS_BY_SCENARIO};
    }
    if ((frame = named_in(hangar, track->name)) ||
        (frame = named_in(hangar, spelt_out(track->name)))) {
        return (struct uavs_airframe_match){frame, UAVS_BY_ID};
    }
    if ((frame = named_in(hangar, track->product))) {
        return (struct uavs_airframe_match){frame, UAVS_BY_TYPE};
    }
    bool sized = track->mass_kg > 0 || track->size_m > 0;
    if (track->rotors >= 0 && sized && (frame = nearest_in_size(hangar, track))) {
        return (struct uavs_airframe_match){frame, UAVS_BY_SIZE};
    }
    if (track->rotors > 0 && !sized &&
        (frame = has_rotors(usual, track) ? usual : nearest_in_size(hangar, track))) {
        return (struct uavs_airframe_match){frame, UAVS_BY_TYPE};
    }
    return (struct uavs_airframe_match){usual, UAVS_BY_DEFAULT};
}
