#include "extend/agent/action.h"

#include "extend/agent/signal.h"

enum { DO, FRAME, SPEED, LOW, HIGH, ACT_FIELDS };
enum { VALUE = LOW };

/* clang-format off */
#define DEED_ROWS \
    [DO] = {"do", "the command", .type = UAVS_CHOICE, .choices = UAVS_VERB_CHOICES, \
            .required = true}, \
    [FRAME] = {"frame", "east, north and up; or ahead, left and up, from where the vehicle is", \
               .type = UAVS_CHOICE, .choices = UAVS_FRAME_CHOICES, .fallback = "world"}, \
    [SPEED] = {"speed", "of a goto or a return; by default the plan's", .unit = "m/s", \
               .min = 0.01, .max = 200}
/* clang-format on */

#define NUMBERS .type = UAVS_LIST, .width = 3

static const struct uavs_field act_fields[] = {
    DEED_ROWS,
    [LOW] = {"min", "the command's numbers for an action of -1", NUMBERS, .required = true},
    [HIGH] = {"max", "those for 1; one that equals its min is fixed", NUMBERS, .required = true},
};

static const struct uavs_field option_fields[] = {
    DEED_ROWS,
    [VALUE] = {"value", "the command's numbers, if it takes any", NUMBERS},
};

const struct uavs_element uavs_act_element = {
    .name = "act",
    .help = "a command whose numbers are part of an agent's continuous action",
    UAVS_FIELDS(act_fields),
};

const struct uavs_element uavs_option_element = {
    .name = "option",
    .help = "one of the commands that an agent's discrete action picks from",
    UAVS_FIELDS(option_fields),
};

static size_t numbers_taken(enum uavs_verb verb)
{
    return verb <= UAVS_DO_GOTO ? 3 : verb == UAVS_DO_TAKEOFF || verb == UAVS_DO_HEADING;
}

static enum uavs_status read_command(struct uavs_builder *builder, const struct uavs_node *node,
                                     const struct uavs_value *values, int field,
                                     struct uavs_command *command)
{
    static const char *const wanted[] = {"no number", "one number", NULL, "three numbers"};
    enum uavs_verb verb = (enum uavs_verb)values[DO].number[0];
    const double *numbers = values[field].number;
    size_t count = values[field].given ? values[field].count : 0;
    if (count != numbers_taken(verb)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<%s> do=\"%s\" takes %s, but has %zu", node->name, values[DO].text,
                         wanted[numbers_taken(verb)], count);
    }
    *command = (struct uavs_command){.verb = verb, .speed_mps = values[SPEED].number[0]};
    if (count == 3) {
        command->value = (struct uavs_vec3){numbers[0], numbers[1], numbers[2]};
    } else if (count == 1) {
        *(verb == UAVS_DO_TAKEOFF ? &command->value.z : &command->value.x) = numbers[0];
    }
    const char *flaw = uavs_command_flaw(command);
    return flaw ? uavs_fail(builder->err, UAVS_EINPUT, node->where, "<%s> cannot be obeyed: %s",
                            node->name, flaw)
                : UAVS_OK;
}

/* Widens a deed from its min to its max, and counts the numbers that it takes. */
static enum uavs_status read_range(struct uavs_builder *builder, const struct uavs_node *node,
                                   const struct uavs_value *values, struct uavs_deed *deed,
                                   size_t *width)
{
    struct uavs_command high;
    UAVS_TRY(read_command(builder, node, values, HIGH, &high));
    struct uavs_vec3 reach = uavs_scale(uavs_sub(high.value, deed->command.value), 0.5);
    if (reach.x < 0 || reach.y < 0 || reach.z < 0) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "<act> has a min above its max; swap them");
    }
    deed->reach = reach;
    deed->command.value = uavs_add(deed->command.value, reach);
    *width += (size_t)((reach.x > 0) + (reach.y > 0) + (reach.z > 0));
    return UAVS_OK;
}

/* Of several commands at once, only a heading leaves another standing. */
static bool clashes(const struct uavs_actions *actions, enum uavs_verb verb)
{
    for (size_t i = 0; !actions->discrete && i < actions->ndeeds; i++) {
        if ((actions->deeds[i].command.verb == UAVS_DO_HEADING) == (verb == UAVS_DO_HEADING)) {
            return true;
        }
    }
    return false;
}

enum uavs_status uavs_actions_add(struct uavs_builder *builder, const struct uavs_node *node,
                                  struct uavs_actions *actions)
{
    bool discrete = strcmp(node->name, uavs_option_element.name) == 0;
    if (actions->ndeeds > 0 && discrete != actions->discrete) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "an <agent> has either <act> or <option>; use one of the two throughout");
    }
    const struct uavs_element *element = discrete ? &uavs_option_element : &uavs_act_element;
    struct uavs_value values[ACT_FIELDS];
    UAVS_TRY(uavs_read(builder, node, element->fields, element->nfields, values));
    struct uavs_deed deed = {.from_body = values[FRAME].number[0] == UAVS_BODY_FRAME};
    UAVS_TRY(read_command(builder, node, values, LOW, &deed.command));
    if (clashes(actions, deed.command.verb)) {
        return uavs_fail(builder->err, UAVS_EINPUT, node->where,
                         "this <act> would undo an earlier one; keep one that moves the vehicle, "
                         "and one for its heading");
    }
    if ((actions->discrete = discrete)) {
        actions->width = 1;
    } else {
        UAVS_TRY(read_range(builder, node, values, &deed, &actions->width));
    }
    if (!UAVS_APPEND(builder->arena, actions->deeds, actions->ndeeds)) {
        return uavs_no_memory(builder->err);
    }
    actions->deeds[actions->ndeeds - 1] = deed;
    return UAVS_OK;
}

static struct uavs_vec3 in_world(const struct uavs_command *command, const struct uavs_self *helm)
{
    struct uavs_senses senses = uavs_helm_senses(helm);
    struct uavs_vec3 value = command->value;
    if (command->verb == UAVS_DO_HEADING) {
        value.x += uavs_heading_of(senses.attitude) / UAVS_DEGREE;
        return value;
    }
    struct uavs_vec3 ahead = uavs_ahead_of(helm);
    value = (struct uavs_vec3){value.x * ahead.x - value.y * ahead.y,
                               value.x * ahead.y + value.y * ahead.x, value.z};
    bool is_place = command->verb == UAVS_DO_POSITION || command->verb == UAVS_DO_GOTO;
    return is_place ? uavs_add(value, senses.position_m) : value;
}

static void give(const struct uavs_deed *deed, struct uavs_command command,
                 const struct uavs_self *helm)
{
    if (deed->from_body) {
        command.value = in_world(&command, helm);
    }
    const char *flaw = uavs_command_flaw(&command);
    if (flaw) {
        uavs_state_fail(helm->state, "the agent of %s gave a command that cannot be obeyed: %s",
                        uavs_entity_name(helm).text, flaw);
    } else {
        (void)uavs_helm_command(helm, &command); /* A refusal is the vehicle's own affair. */
    }
}

void uavs_actions_carry_out(const struct uavs_actions *actions, const double *action,
                            const struct uavs_self *helm)
{
    if (actions->discrete) {
        const struct uavs_deed *deed = &actions->deeds[(size_t)action[0]];
        give(deed, deed->command, helm);
        return;
    }
    for (const struct uavs_deed *deed = actions->deeds; deed < actions->deeds + actions->ndeeds;
         deed++) {
        struct uavs_command command = deed->command;
        command.value.x += deed->reach.x > 0 ? deed->reach.x * *action++ : 0;
        command.value.y += deed->reach.y > 0 ? deed->reach.y * *action++ : 0;
        command.value.z += deed->reach.z > 0 ? deed->reach.z * *action++ : 0;
        give(deed, command, helm);
    }
}
