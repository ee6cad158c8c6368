#include "extend/autopilot/speaker.h"

#include "autonomy/commands.h"
#include "autonomy/progress.h"
#include "telemetry/wire/messages.h"

/* The speaker, while its vehicle is on the air. */
struct turn {
    struct uavs_speaker *speaker;
    struct uavs_self plan;
    uint8_t system;
};

static bool take_turn(struct turn *turn, struct uavs_speaker *speaker, struct uavs_state *state)
{
    *turn = (struct turn){speaker, uavs_autopilot_self(&speaker->pilot, state),
                          speaker->teller.frame.system};
    return turn->plan.lane && uavs_autopilot_is_on_air(&turn->plan);
}

static void say(const struct turn *turn, struct uavs_mavlink_frame frame)
{
    turn->speaker->teller.say(turn->speaker->teller.context, &frame);
}

#define SAY(turn, name, ...)                                                 \
    say(turn, uavs_mav_pack_##name((turn)->system, UAVS_AUTOPILOT_COMPONENT, \
                                   &(struct uavs_mav_##name){__VA_ARGS__}))

static struct uavs_teller *fresh_teller(const struct turn *turn)
{
    struct uavs_speaker *speaker = turn->speaker;
    speaker->report = uavs_autopilot_report(&speaker->pilot, &turn->plan);
    speaker->teller.report = &speaker->report;
    return &speaker->teller;
}

static struct uavs_mav_mode mode_of(const struct turn *turn)
{
    enum { CUSTOM_FLAG = 1, AUTO_FLAG = 4, GUIDED_FLAG = 8, STABILISED_FLAG = 16 };
    enum { ON_PLAN = 1, GUIDED, DIVERTED };
    const struct uavs_self *plan = &turn->plan;
    const struct uavs_plan *own = plan->module->setup;
    bool is_own = uavs_plan_step_index(plan) < (int64_t)own->nsteps || own->nsteps == 0;
    uint8_t mode = uavs_autopilot_is_guided(&turn->speaker->pilot, plan) ? GUIDED
                   : is_own && !uavs_plan_is_set_aside(plan)             ? ON_PLAN
                                                                         : DIVERTED;
    return (struct uavs_mav_mode){CUSTOM_FLAG | STABILISED_FLAG | GUIDED_FLAG |
                                      (mode == ON_PLAN ? AUTO_FLAG : 0),
                                  mode, .emergency = uavs_is(plan, PLAN_LOST)};
}

static void tell_count(const struct turn *turn, const struct uavs_mavlink_frame *asker,
                       uint8_t list)
{
    size_t size = list == 0 ? uavs_mission_size(turn->plan.module) : 0;
    SAY(turn, mission_count, (uint16_t)size, asker->system, asker->component, .mission_type = list);
}

static void tell_item(const struct turn *turn, const struct uavs_mavlink_frame *asker,
                      size_t number)
{
    struct uavs_mav_command item = uavs_mission_item_of(&turn->speaker->pilot, &turn->plan, number);
    item.system = asker->system;
    item.component = asker->component;
    say(turn, uavs_mav_pack_item(turn->system, UAVS_AUTOPILOT_COMPONENT, &item, (uint16_t)number,
                                 turn->speaker->item == (int64_t)number));
}

/* A listener that asks for nothing learns the mission all the same. */
static void introduce(const struct turn *turn)
{
    const struct uavs_mavlink_frame everyone = {0};
    uavs_tell_name(&turn->speaker->teller, uavs_entity_name(&turn->plan).text);
    tell_count(turn, &everyone, 0);
    for (size_t i = 0, size = uavs_mission_size(turn->plan.module); i < size; i++) {
        tell_item(turn, &everyone, i);
    }
}

static void tell_fix(const struct turn *turn)
{
    enum { FIX_3D = 3, ON_GROUND = 1, IN_AIR = 2 };
    const double e7 = 1e7, milli = 1e3;
    const struct uavs_report *report = &turn->speaker->report;
    struct uavs_geodetic place = uavs_to_geodetic(turn->speaker->pilot.origin, report->position_m);
    SAY(turn, gps_raw_int, (uint64_t)report->time_ns / UAVS_NS_PER_US,
        (int32_t)llrint(place.lat_deg * e7), (int32_t)llrint(place.lon_deg * e7),
        (int32_t)llrint(place.alt_m * milli), UINT16_MAX, UINT16_MAX, UINT16_MAX, UINT16_MAX,
        FIX_3D, .satellites_visible = UINT8_MAX);
    SAY(turn, extended_sys_state,
        .landed_state = uavs_is(&turn->plan, PLAN_GROUNDED) ? ON_GROUND : IN_AIR);
}

static void report(const struct turn *turn)
{
    struct uavs_speaker *speaker = turn->speaker;
    struct uavs_report last = speaker->report;
    struct uavs_teller *teller = fresh_teller(turn);
    struct uavs_mav_mode mode = mode_of(turn);
    int64_t item = uavs_mission_current(&turn->plan, uavs_mission_size(turn->plan.module));
    bool beats = speaker->report.time_ns >= speaker->beat_ns ||
                 last.armed != speaker->report.armed || mode.custom != speaker->mode.custom ||
                 mode.emergency != speaker->mode.emergency;
    if (beats) {
        uavs_tell_heartbeat(teller, uavs_autopilot_rotors(&turn->plan), mode);
        uavs_tell_home(teller);
        speaker->beat_ns = (speaker->report.time_ns / UAVS_NS_PER_S + 1) * UAVS_NS_PER_S;
    }
    if (item >= 0 && (beats || item != speaker->item)) {
        SAY(turn, mission_current, .seq = (uint16_t)item);
    }
    speaker->mode = mode;
    speaker->item = item;
    uavs_tell_state(teller, &last);
    if (beats) {
        tell_fix(turn);
    }
    if (!speaker->known) {
        speaker->known = true;
        introduce(turn);
    }
}

void uavs_speaker_report(struct uavs_speaker *speaker, struct uavs_state *state)
{
    struct turn turn;
    if (take_turn(&turn, speaker, state)) {
        report(&turn);
    }
}

static bool is_for(const struct turn *turn, uint8_t system, uint8_t component)
{
    return (system == 0 || system == turn->system) &&
           (component == 0 || component == UAVS_AUTOPILOT_COMPONENT);
}

/* Each message that a vehicle streams comes with the next heartbeat, which is then brought on. */
static bool asks_for_stream(const struct uavs_mav_command *command)
{
    static const int streamed[] = {UAVS_MAV_HEARTBEAT,         UAVS_MAV_SYS_STATUS,
                                   UAVS_MAV_GPS_RAW_INT,       UAVS_MAV_ATTITUDE,
                                   UAVS_MAV_HOME_POSITION,     UAVS_MAV_GLOBAL_POSITION_INT,
                                   UAVS_MAV_EXTENDED_SYS_STATE};
    bool asks = command->id == UAVS_GET_HOME_POSITION;
    for (size_t i = 0; command->id == UAVS_REQUEST_MESSAGE && i < UAVS_COUNT(streamed); i++) {
        asks |= command->params[0] == streamed[i];
    }
    return asks;
}

static void hear_command(const struct turn *turn, const struct uavs_mavlink_frame *frame,
                         const struct uavs_mav_command *command)
{
    enum uavs_mav_result result = UAVS_MAV_ACCEPTED;
    if (asks_for_stream(command)) {
        turn->speaker->beat_ns = 0;
    } else {
        result = command->id == UAVS_REQUEST_MESSAGE
                     ? UAVS_MAV_DENIED
                     : uavs_autopilot_obey(&turn->speaker->pilot, &turn->plan, command);
    }
    SAY(turn, command_ack, (uint16_t)command->id, (uint8_t)result, .target_system = frame->system,
        .target_component = frame->component);
}

static void hear_probe(const struct turn *turn, const struct uavs_mavlink_frame *frame)
{
    if (frame->id == UAVS_MAV_PING) {
        struct uavs_mav_ping ping = uavs_mav_unpack_ping(frame);
        if (ping.target_system == 0 && ping.target_component == 0) {
            SAY(turn, ping, ping.time_usec, ping.seq, frame->system, frame->component);
        }
        return;
    }
    struct uavs_mav_timesync sync = uavs_mav_unpack_timesync(frame);
    if (sync.tc1 == 0 && is_for(turn, sync.target_system, sync.target_component)) {
        int64_t now_ns = turn->plan.state->now_ns; /* 0 would make the answer a request */
        SAY(turn, timesync, now_ns > 0 ? now_ns : 1, sync.ts1, frame->system, frame->component);
    }
}

/* A mission can be read, and not written. */
static void hear_mission(const struct turn *turn, const struct uavs_mavlink_frame *frame)
{
    enum { UNSUPPORTED = 3, INVALID_SEQUENCE = 13 }; /* MAV_MISSION_RESULT */
    if (frame->id == UAVS_MAV_MISSION_REQUEST_LIST) {
        struct uavs_mav_mission_request_list ask = uavs_mav_unpack_mission_request_list(frame);
        if (is_for(turn, ask.target_system, ask.target_component)) {
            tell_count(turn, frame, ask.mission_type);
        }
        return;
    }
    /* A count, and both forms of request, have the same fields. */
    struct uavs_mav_mission_request_int ask = uavs_mav_unpack_mission_request_int(frame);
    bool uploads = frame->id == UAVS_MAV_MISSION_COUNT;
    if (ask.target_system != turn->system || !is_for(turn, 0, ask.target_component)) {
        return;
    }
    if (!uploads && ask.mission_type == 0 && ask.seq < uavs_mission_size(turn->plan.module)) {
        tell_item(turn, frame, ask.seq);
    } else {
        SAY(turn, mission_ack, frame->system, frame->component,
            uploads ? UNSUPPORTED : INVALID_SEQUENCE, ask.mission_type);
    }
}

/* A station waits for a vehicle's parameters, so there is one. */
static void hear_parameters(const struct turn *turn, const struct uavs_mavlink_frame *frame)
{
    enum { REAL32 = 9 };
    struct uavs_mav_param_request_list ask = uavs_mav_unpack_param_request_list(frame);
    if (is_for(turn, ask.target_system, ask.target_component)) {
        SAY(turn, param_value, turn->system, 1, 0, "SYSID_THISMAV", REAL32);
    }
}

void uavs_speaker_hear(struct uavs_speaker *speaker, struct uavs_state *state,
                       const struct uavs_mavlink_frame *frame)
{
    struct turn turn;
    struct uavs_mav_command command;
    bool asks_nothing = frame->id == UAVS_MAV_HEARTBEAT || frame->id == UAVS_MAV_OBSTACLE_DISTANCE;
    if (asks_nothing || !take_turn(&turn, speaker, state)) {
        return;
    }
    switch (frame->id) {
    case UAVS_MAV_PING:
    case UAVS_MAV_TIMESYNC:
        hear_probe(&turn, frame);
        break;
    case UAVS_MAV_MISSION_REQUEST_LIST:
    case UAVS_MAV_MISSION_REQUEST:
    case UAVS_MAV_MISSION_REQUEST_INT:
    case UAVS_MAV_MISSION_COUNT:
        hear_mission(&turn, frame);
        break;
    case UAVS_MAV_PARAM_REQUEST_LIST:
        hear_parameters(&turn, frame);
        break;
    default:
        if (uavs_mav_command_read(frame, &command) &&
            is_for(&turn, command.system, command.component)) {
            hear_command(&turn, frame, &command);
        }
    }
}
