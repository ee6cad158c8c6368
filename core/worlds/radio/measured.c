#include "worlds/radio/measured.h"

#include "model/builder.h"
#include "model/elements.h"

enum { AT, LOSS, DELAY, FIELDS };
enum { HOLD, REPEAT };

static const struct uavs_field fields[FIELDS] = {
    [AT] = {"at", "from when it holds, on the trace's clock", .unit = "s", .required = true,
            .min = -UAVS_LONGEST_TIME_S, .max = UAVS_LONGEST_TIME_S},
    [LOSS] = {"loss", "the further chance that a packet is lost; by default the last given",
              .max = 1},
    [DELAY] = {"delay", "added to every packet, at each hop; by default the last given",
               .unit = "s", .max = 86400},
};

const struct uavs_element uavs_reading_element = {
    .name = "reading",
    .help = "a row of a radio's trace of loss and delay",
    UAVS_FIELDS(fields),
};

struct trace {
    struct uavs_link_reading *readings;
    size_t count;
    int64_t end_ns; /* the last reading lasts as long as the one before it */
};

static enum uavs_status add_reading(struct uavs_builder *builder, const struct uavs_node *node,
                                    struct trace *trace)
{
    struct uavs_value values[FIELDS];
    UAVS_TRY(UAVS_READ(builder, node, fields, values));
    struct uavs_link_reading last = trace->count > 0
                                        ? trace->readings[trace->count - 1]
                                        : (struct uavs_link_reading){INT64_MIN, 0, NAN};
    struct uavs_link_reading *reading = UAVS_APPEND(builder->arena, trace->readings, trace->count);
    if (!reading) {
        return uavs_no_memory(builder->err);
    }
    *reading = (struct uavs_link_reading){
        uavs_ns(values[AT].number[0]), values[LOSS].given ? values[LOSS].number[0] : last.loss,
        values[DELAY].given ? values[DELAY].number[0] : last.delay_s};
    if (reading->time_ns <= last.time_ns) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "the trace goes from %s s to %s s; give each time once, in rising order",
                         uavs_digits(uavs_seconds(last.time_ns)).text,
                         uavs_digits(uavs_seconds(reading->time_ns)).text);
    }
    trace->end_ns = trace->count > 1 ? 2 * reading->time_ns - last.time_ns : INT64_MAX;
    return UAVS_OK;
}

/* Round trips are rare, so the first delay that was measured stands for those before it. */
static void fill_first_delays(struct trace *trace)
{
    double delay_s = 0;
    for (size_t i = trace->count; i-- > 0;) {
        delay_s = isnan(trace->readings[i].delay_s) ? delay_s : trace->readings[i].delay_s;
        trace->readings[i].delay_s = delay_s;
    }
}

static void warn_of_gaps(struct uavs_builder *builder, const struct uavs_module *radio,
                         const struct trace *trace)
{
    double start_s = uavs_setting(radio, RADIO_TRACE_START);
    double first_s = uavs_seconds(trace->readings[0].time_ns) - start_s;
    double end_s = uavs_seconds(trace->end_ns) - start_s;
    double duration_s = uavs_seconds(builder->model->duration_ns);
    if (first_s >= duration_s) {
        uavs_warn(builder->err, radio->where,
                  "the trace of radio %s begins %g s into a run of %g s; give it a trace-start",
                  radio->system->name, first_s, duration_s);
    } else if (end_s < duration_s && !radio->values[RADIO_TRACE_END].given) {
        uavs_warn(builder->err, radio->where,
                  "the trace of radio %s ends %g s into a run of %g s, and its last row holds from "
                  "then on; choose trace-end=\"hold\" or \"repeat\"",
                  radio->system->name, end_s, duration_s);
    }
}

enum uavs_status uavs_measured_build(struct uavs_builder *builder, const struct uavs_node *node,
                                     struct uavs_module *radio)
{
    struct trace *trace = uavs_arena_alloc(builder->arena, 1, sizeof *trace);
    if (!trace) {
        return uavs_no_memory(builder->err);
    }
    UAVS_EACH_CHILD (child, node) {
        if (strcmp(child->name, uavs_reading_element.name) == 0) {
            UAVS_TRY(add_reading(builder, child, trace));
        }
    }
    if (trace->count > 0) {
        fill_first_delays(trace);
        warn_of_gaps(builder, radio, trace);
        radio->setup = trace;
        return UAVS_OK;
    }
    const struct uavs_value *file = &radio->values[RADIO_TRACE];
    if (file->given && *file->text && !uavs_node_attribute(node, "trace")->frozen) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "cannot sweep the trace, as it decides which files are read; run a batch "
                         "with --set for each value");
    }
    for (int field = RADIO_TRACE_SENDER; !file->given && field <= RADIO_TRACE_END; field++) {
        if (radio->values[field].given) {
            uavs_warn(builder->err, radio->where, "radio %s ignores %s without a trace",
                      radio->system->name, uavs_radio_fields[field].name);
        }
    }
    return UAVS_OK;
}

struct uavs_link_reading uavs_reading_now(const struct uavs_net *net)
{
    const struct trace *trace = net->radio.module->setup;
    int64_t first_ns = trace->readings[0].time_ns;
    int64_t time_ns = net->now_ns + uavs_ns(uavs_get(&net->radio, RADIO_TRACE_START));
    if (time_ns < first_ns) {
        return (struct uavs_link_reading){0};
    }
    if (time_ns >= trace->end_ns && uavs_setting(net->radio.module, RADIO_TRACE_END) == REPEAT) {
        time_ns = first_ns + (time_ns - first_ns) % (trace->end_ns - first_ns);
    }
    size_t low = 0;
    for (size_t high = trace->count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(trace->readings[middle].time_ns <= time_ns ? &low : &high) = middle;
    }
    return trace->readings[low];
}
