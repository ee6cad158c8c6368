#include "extend/plugin/host.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "base/utf8.h"
#include "engine/event.h"
#include "extend/helm.h"
#include "extend/mail.h"

struct line {
    char text[200];
};

__attribute__((format(printf, 1, 0))) static struct line line_of(const char *format,
                                                                 va_list arguments)
{
    struct line line;
    vsnprintf(line.text, sizeof line.text, format, arguments);
    uavs_utf8_trim(line.text);
    uavs_blank_controls(line.text);
    return line;
}

void uavs_guest_fail(const struct uavs_self *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    uavs_state_fail(self->state, "module %s of %s: %s", self->module->id,
                    uavs_entity_name(self).text, line_of(format, arguments).text);
    va_end(arguments);
}

/* A pointer that is none of the call's fails the run, and gives the first instance. */
static const struct uavs_self *self_of(const struct uavs_plug_host *host, const void *instance)
{
    const struct uavs_visit *visit = (const struct uavs_visit *)host;
    size_t size = uavs_guest_of(visit->selves->module)->table.size;
    size_t index = ((uintptr_t)instance - (uintptr_t)visit->instances) / size;
    if (index >= visit->count) {
        uavs_guest_fail(visit->selves, "it gave uavs an instance that is none of this call's; pass "
                                       "the pointer that it was given, and not one to a copy");
        return visit->selves;
    }
    return &visit->selves[index];
}

static struct uavs_rng rng_of(const struct uavs_plug_stream *stream)
{
    return (struct uavs_rng){stream->words[0], stream->words[1], stream->words[2],
                             stream->words[3]};
}

static void keep(struct uavs_plug_stream *stream, struct uavs_rng rng)
{
    stream->words[0] = rng.state_high;
    stream->words[1] = rng.state_low;
}

static double uniform(struct uavs_plug_stream *stream)
{
    struct uavs_rng rng = rng_of(stream);
    double drawn = uavs_rng_uniform(&rng);
    keep(stream, rng);
    return drawn;
}

static double normal(struct uavs_plug_stream *stream)
{
    struct uavs_rng rng = rng_of(stream);
    double drawn;
    uavs_rng_normals(&rng, &drawn, 1);
    keep(stream, rng);
    return drawn;
}

static uint64_t below(struct uavs_plug_stream *stream, uint64_t bound)
{
    struct uavs_rng rng = rng_of(stream);
    uint64_t drawn = bound > 0 ? uavs_rng_below(&rng, bound) : 0;
    keep(stream, rng);
    return drawn;
}

static uint32_t member(const struct uavs_plug_host *host, const void *instance)
{
    return uavs_member(self_of(host, instance));
}

UAVS_PRINTF(3)
static void fail(const struct uavs_plug_host *host, const void *instance, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    uavs_guest_fail(self_of(host, instance), "%s", line_of(format, arguments).text);
    va_end(arguments);
}

UAVS_PRINTF(3)
static void note(const struct uavs_plug_host *host, const void *instance, const char *format, ...)
{
    const struct uavs_self *self = self_of(host, instance);
    if (self->state->listener.note) {
        va_list arguments;
        va_start(arguments, format);
        uavs_note(self, self->module->kind->name, "%s", line_of(format, arguments).text);
        va_end(arguments);
    }
}

static void timer(const struct uavs_plug_host *host, const void *instance, double delay_s,
                  int64_t tag)
{
    const double shortest_s = 1e-9, longest_s = 1e9;
    const struct uavs_self *self = self_of(host, instance);
    if (!uavs_guest_of(self->module)->table.event) {
        uavs_guest_fail(self, "it set a timer, which nothing would handle; give its kind an event "
                              "function");
    } else if (!(delay_s >= shortest_s && delay_s <= longest_s)) {
        uavs_guest_fail(self, "it set a timer for %g s; give from 1e-9 to 1e9", delay_s);
    } else {
        uavs_post(self, self, UAVS_TIMER, self->now_ns + uavs_ns(delay_s), 0, tag);
    }
}

static bool command(const struct uavs_plug_host *host, const void *instance,
                    enum uavs_plug_verb verb, const double value[3], double speed_mps,
                    double duration_s)
{
    static const enum uavs_verb verbs[] = {
        [UAVS_PLUG_VELOCITY] = UAVS_DO_VELOCITY, [UAVS_PLUG_POSITION] = UAVS_DO_POSITION,
        [UAVS_PLUG_GOTO] = UAVS_DO_GOTO,         [UAVS_PLUG_TAKEOFF] = UAVS_DO_TAKEOFF,
        [UAVS_PLUG_LAND] = UAVS_DO_LAND,         [UAVS_PLUG_RETURN] = UAVS_DO_RETURN,
        [UAVS_PLUG_HOLD] = UAVS_DO_HOLD,         [UAVS_PLUG_HEADING] = UAVS_DO_HEADING,
        [UAVS_PLUG_RESUME] = UAVS_DO_RESUME,     [UAVS_PLUG_DONE] = UAVS_DO_DONE,
    };
    const struct uavs_self *self = self_of(host, instance);
    const struct uavs_lodging *lodging = self->module->setup;
    struct uavs_command given = {
        (size_t)verb < UAVS_COUNT(verbs) ? verbs[verb] : UAVS_VERBS,
        value ? (struct uavs_vec3){value[0], value[1], value[2]} : (struct uavs_vec3){0},
        speed_mps,
        duration_s,
    };
    const char *flaw = !lodging->helm             ? "its kind has no helm; set .commands = true"
                       : given.verb == UAVS_VERBS ? "the verb is unknown"
                                                  : uavs_command_flaw(&given);
    if (flaw) {
        uavs_guest_fail(self, "it gave a bad command: %s", flaw);
        return false;
    }
    struct uavs_self helm = uavs_sibling(self, lodging->helm);
    return uavs_helm_command(&helm, &given);
}

static void send_letter(const struct uavs_plug_host *host, const void *instance, const char *flow,
                        const char *to, const void *bytes, size_t size)
{
    const struct uavs_self *self = self_of(host, instance);
    const struct uavs_lodging *lodging = self->module->setup;
    const char *flaw = "its kind has no mailbox; set .mails = true";
    if (lodging->mailbox) {
        struct uavs_self mailbox = uavs_sibling(self, lodging->mailbox);
        flaw = uavs_mail_send(&mailbox, flow, to, bytes, size);
    }
    if (flaw) {
        uavs_guest_fail(self, "it cannot send: %s", flaw);
    }
}

struct uavs_plug_host uavs_host_for(const struct uavs_self *self)
{
    return (struct uavs_plug_host){
        .now_ns = self->now_ns,
        .now_s = uavs_seconds(self->now_ns),
        .dt_s = uavs_seconds(self->module->period_ns),
        .sin = uavs_sin,
        .cos = uavs_cos,
        .tan = uavs_tan,
        .asin = uavs_asin,
        .acos = uavs_acos,
        .atan = uavs_atan,
        .atan2 = uavs_atan2,
        .exp = uavs_exp,
        .expm1 = uavs_expm1,
        .pow = uavs_pow,
        .erfc = uavs_erfc,
        .log = uavs_log,
        .log1p = uavs_log1p,
        .log2 = uavs_log2,
        .log10 = uavs_log10,
        .uniform = uniform,
        .normal = normal,
        .below = below,
        .member = member,
        .fail = fail,
        .note = note,
        .timer = timer,
        .command = command,
        .send = send_letter,
    };
}
