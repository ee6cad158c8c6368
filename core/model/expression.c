#include "model/expression.h"

#include <stdio.h>
#include <string.h>

#include "base/maths.h"
#include "base/memory.h"

enum { DEEPEST = 64, LONGEST_NAME = 80, HIGHEST_POWER = 64 };

struct value {
    double number;
    struct uavs_dimension dimension;
};

struct parser {
    const char *expression;
    const char *next;
    struct uavs_bindings scope;
    struct uavs_where where;
    struct uavs_error *err;
    int depth;
};

static const struct uavs_dimension pure = {{0}};
static const struct uavs_dimension angle = {{[UAVS_ANGLE] = 1}};

#define refuse(parser, format, ...)                                                 \
    uavs_fail((parser)->err, UAVS_EINPUT, (parser)->where, "in ${%.200s}: " format, \
              (parser)->expression, __VA_ARGS__)

size_t uavs_name_length(const char *text)
{
    size_t length = 0;
    for (char c; (c = text[length]) != '\0'; length++) {
        bool letter = ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_' || (c & 0x80);
        if (!letter && !(length > 0 && c >= '0' && c <= '9')) {
            break;
        }
    }
    return length;
}

static bool is_pure(struct value value)
{
    return uavs_dimension_equal(value.dimension, pure);
}

static struct uavs_unit_name unit_of(struct value value)
{
    return is_pure(value) ? (struct uavs_unit_name){"a pure number"}
                          : uavs_dimension_name(value.dimension);
}

/* Makes two values comparable. A pure number beside a quantity is taken in SI, as a bare attribute
 * is; beside data it could be bits or bytes, and beside an angle degrees or radians, so those are
 * refused. */
static enum uavs_status match(struct parser *parser, struct value *a, struct value *b)
{
    struct value *known = is_pure(*a) ? b : a;
    struct value *other = is_pure(*a) ? a : b;
    if (is_pure(*other) && known->dimension.power[UAVS_DATA] == 0 &&
        known->dimension.power[UAVS_ANGLE] == 0) {
        other->dimension = known->dimension;
    }
    if (!uavs_dimension_equal(a->dimension, b->dimension)) {
        return refuse(parser, "%s and %s do not go together; give both the same kind of unit",
                      unit_of(*a).text, unit_of(*b).text);
    }
    return UAVS_OK;
}

static enum uavs_status set_power(struct parser *parser, struct value *value, int d, double power)
{
    if (power != rint(power) || fabs(power) > HIGHEST_POWER) {
        return refuse(parser, "%s; divide by the unit first, as in (x / 1m)",
                      "the result would have no unit that can be written");
    }
    value->dimension.power[d] = (int)power;
    return UAVS_OK;
}

static enum uavs_status take_power(struct parser *parser, struct value *base, struct value exponent)
{
    if (!is_pure(exponent)) {
        return refuse(parser, "an exponent cannot be in %s", unit_of(exponent).text);
    }
    for (int d = 0; d < UAVS_DIMENSIONS; d++) {
        UAVS_TRY(set_power(parser, base, d, base->dimension.power[d] * exponent.number));
    }
    base->number =
        exponent.number == 0.5 ? sqrt(base->number) : uavs_pow(base->number, exponent.number);
    return UAVS_OK;
}

static double hypotenuse(double x, double y)
{
    return sqrt(x * x + y * y);
}

static double modulo(double x, double y)
{
    return x - y * floor(x / y);
}

enum rule { PURE, OF_ANGLE, KEEPS_UNIT, SQUARE_ROOT, POWER };

static const struct function {
    const char *name;
    enum rule rule;
    double (*one)(double);
    double (*two)(double, double);
} functions[] = {
    {"sin", OF_ANGLE, .one = uavs_sin},       {"cos", OF_ANGLE, .one = uavs_cos},
    {"tan", OF_ANGLE, .one = uavs_tan},       {"asin", PURE, .one = uavs_asin},
    {"acos", PURE, .one = uavs_acos},         {"atan", PURE, .one = uavs_atan},
    {"atan2", PURE, .two = uavs_atan2},       {"exp", PURE, .one = uavs_exp},
    {"log", PURE, .one = uavs_log},           {"log2", PURE, .one = uavs_log2},
    {"log10", PURE, .one = uavs_log10},       {"sqrt", SQUARE_ROOT, .one = sqrt},
    {"pow", POWER, .two = uavs_pow},          {"abs", KEEPS_UNIT, .one = fabs},
    {"floor", KEEPS_UNIT, .one = floor},      {"ceil", KEEPS_UNIT, .one = ceil},
    {"round", KEEPS_UNIT, .one = round},      {"min", KEEPS_UNIT, .two = uavs_min},
    {"max", KEEPS_UNIT, .two = uavs_max},     {"mod", KEEPS_UNIT, .two = modulo},
    {"hypot", KEEPS_UNIT, .two = hypotenuse},
};

static enum uavs_status apply(struct parser *parser, const struct function *function,
                              struct value *x, struct value y)
{
    if (function->rule == SQUARE_ROOT || function->rule == POWER) {
        return take_power(parser, x, function->rule == POWER ? y : (struct value){0.5, pure});
    }
    if (function->two) {
        UAVS_TRY(match(parser, x, &y));
    } else if (function->rule != KEEPS_UNIT && !is_pure(*x) &&
               !(function->rule == OF_ANGLE && uavs_dimension_equal(x->dimension, angle))) {
        return refuse(parser, "%s() cannot take %s; divide by the unit first", function->name,
                      unit_of(*x).text);
    }
    x->number = function->two ? function->two(x->number, y.number) : function->one(x->number);
    if (function->rule != KEEPS_UNIT) {
        x->dimension = pure;
    }
    return UAVS_OK;
}

static char peek(struct parser *parser)
{
    parser->next += strspn(parser->next, " \t\r\n");
    return *parser->next;
}

static enum uavs_status unexpected(struct parser *parser, const char *wanted)
{
    return peek(parser) ? refuse(parser, "expected %s at \"%.20s\"", wanted, parser->next)
                        : refuse(parser, "expected %s at the end", wanted);
}

static enum uavs_status expect(struct parser *parser, char sign)
{
    if (peek(parser) != sign) {
        return unexpected(parser, (const char[]){'"', sign, '"', '\0'});
    }
    parser->next++;
    return UAVS_OK;
}

static enum uavs_status finite_or_refuse(struct parser *parser, struct value value)
{
    return isfinite(value.number)
               ? UAVS_OK
               : refuse(parser,
                        "%s; look for a division by zero, or a root or logarithm of a "
                        "number that has none",
                        "the result is not a finite number");
}

static enum uavs_status parse_sum(struct parser *parser, struct value *value);

static enum uavs_status parse_call(struct parser *parser, const char *name, struct value *value)
{
    struct uavs_nearest nearest = {.wanted = name};
    for (const struct function *f = functions; f < functions + UAVS_COUNT(functions); f++) {
        if (strcmp(f->name, name) != 0) {
            continue;
        }
        struct value second = {0};
        UAVS_TRY(expect(parser, '('));
        UAVS_TRY(parse_sum(parser, value));
        if (f->two) {
            UAVS_TRY(expect(parser, ','));
            UAVS_TRY(parse_sum(parser, &second));
        }
        UAVS_TRY(expect(parser, ')'));
        return apply(parser, f, value, second);
    }
    for (size_t i = 0; i < UAVS_COUNT(functions); i++) {
        uavs_nearest_offer(&nearest, functions[i].name);
    }
    return refuse(parser, "unknown function \"%s\"; %s", name, uavs_nearest_hint(&nearest));
}

static enum uavs_status parse_operand(struct parser *parser, struct value *value)
{
    if (peek(parser) == '(') {
        parser->next++;
        UAVS_TRY(parse_sum(parser, value));
        return expect(parser, ')');
    }
    struct uavs_quantity quantity;
    size_t length = uavs_name_length(parser->next);
    if (length > 0) {
        char name[LONGEST_NAME];
        snprintf(name, sizeof name, "%.*s", (int)length, parser->next);
        parser->next += length;
        if (peek(parser) == '(') {
            return parse_call(parser, name, value);
        }
        UAVS_TRY(parser->scope.look_up(parser->scope.context, name, parser->where, &quantity,
                                       parser->err));
    } else {
        const char *end = uavs_quantity_scan(parser->next, &quantity);
        if (!end) {
            return unexpected(parser, "a number, a name or a bracket");
        }
        parser->next = end;
    }
    *value = (struct value){uavs_quantity_base(quantity), quantity.unit.dimension};
    return UAVS_OK;
}

/* Signs and powers. A power binds tighter than the sign before it, and groups to the right. */
static enum uavs_status parse_factor(struct parser *parser, struct value *value)
{
    if (++parser->depth > DEEPEST) {
        return refuse(parser, "it nests deeper than %d levels; use a parameter for a part",
                      DEEPEST);
    }
    char sign = peek(parser);
    if (sign == '-' || sign == '+') {
        parser->next++;
        UAVS_TRY(parse_factor(parser, value));
        value->number *= sign == '-' ? -1 : 1;
    } else {
        UAVS_TRY(parse_operand(parser, value));
        if (peek(parser) == '^') {
            struct value exponent = {0};
            parser->next++;
            UAVS_TRY(parse_factor(parser, &exponent));
            UAVS_TRY(take_power(parser, value, exponent));
        }
    }
    parser->depth--;
    return finite_or_refuse(parser, *value);
}

static enum uavs_status parse_product(struct parser *parser, struct value *value)
{
    UAVS_TRY(parse_factor(parser, value));
    while (peek(parser) == '*' || peek(parser) == '/') {
        bool divides = *parser->next++ == '/';
        struct value factor = {0};
        UAVS_TRY(parse_factor(parser, &factor));
        value->number = divides ? value->number / factor.number : value->number * factor.number;
        for (int d = 0; d < UAVS_DIMENSIONS; d++) {
            int power = divides ? -factor.dimension.power[d] : factor.dimension.power[d];
            UAVS_TRY(set_power(parser, value, d, value->dimension.power[d] + power));
        }
    }
    return UAVS_OK;
}

static enum uavs_status parse_sum(struct parser *parser, struct value *value)
{
    UAVS_TRY(parse_product(parser, value));
    while (peek(parser) == '+' || peek(parser) == '-') {
        bool subtracts = *parser->next++ == '-';
        struct value term = {0};
        UAVS_TRY(parse_product(parser, &term));
        UAVS_TRY(match(parser, value, &term));
        value->number += subtracts ? -term.number : term.number;
    }
    return finite_or_refuse(parser, *value);
}

enum uavs_status uavs_evaluate(const char *expression, struct uavs_bindings scope,
                               struct uavs_where where, struct uavs_quantity *result,
                               struct uavs_error *err)
{
    struct parser parser = {expression, expression, scope, where, err, 0};
    struct value value = {0};
    UAVS_TRY(parse_sum(&parser, &value));
    if (peek(&parser) != '\0') {
        return unexpected(&parser, "an operator");
    }
    *result = (struct uavs_quantity){value.number, is_pure(value), {1, 1, value.dimension}};
    return UAVS_OK;
}
