#include "tests/support/grammar.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/test.h"

static void expand(struct grammar *grammar, const char *at, const char *end);

/* The bar or the closing brace that ends an alternative. */
static const char *end_of_alternative(const char *at)
{
    for (int depth = 0; depth > 0 || (*at != '|' && *at != '}'); at++) {
        require(*at);
        depth += (*at == '{') - (*at == '}');
    }
    return at;
}

static void draw_number(struct grammar *grammar, const char *range)
{
    char *rest;
    long least = strtol(range, &rest, 10);
    if (strncmp(rest, "..", 2) == 0) {
        uint64_t count = (uint64_t)(strtol(rest + 2, NULL, 10) - least) + 1;
        uavs_text_printf(grammar->out, "%ld", least + (long)uavs_rng_below(&grammar->rng, count));
        return;
    }
    double low = strtod(range, &rest);
    require(*rest == '~');
    double high = strtod(rest + 1, NULL);
    uavs_text_printf(grammar->out, "%.3f", low + (high - low) * uavs_rng_uniform(&grammar->rng));
}

/* These two start after the opening brace or the @, and give the place after what they expand. */
static const char *expand_braces(struct grammar *grammar, const char *at)
{
    const char *close = end_of_alternative(at);
    uint64_t count = 1;
    for (; *close == '|'; count++) {
        close = end_of_alternative(close + 1);
    }
    if (count == 1) {
        draw_number(grammar, at);
        return close + 1;
    }
    for (uint64_t skipped = uavs_rng_below(&grammar->rng, count); skipped > 0; skipped--) {
        at = end_of_alternative(at) + 1;
    }
    expand(grammar, at, end_of_alternative(at));
    return close + 1;
}

static const char *expand_rule(struct grammar *grammar, const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_");
    for (const struct grammar_rule *const *book = grammar->books; *book; book++) {
        for (const struct grammar_rule *rule = *book; rule->name; rule++) {
            if (strlen(rule->name) == length && strncmp(rule->name, name, length) == 0) {
                grammar_expand(grammar, rule->text);
                return name + length;
            }
        }
    }
    test_fail(name, __FILE__, __LINE__);
}

static void expand(struct grammar *grammar, const char *at, const char *end)
{
    while (at < end) {
        if (*at == '{') {
            at = expand_braces(grammar, at + 1);
        } else if (*at == '@') {
            at = expand_rule(grammar, at + 1);
        } else {
            size_t length = *at == '$' ? strcspn(at, "}") + 1 : 1;
            uavs_text_bytes(grammar->out, at, length);
            at += length;
        }
    }
}

void grammar_expand(struct grammar *grammar, const char *text)
{
    expand(grammar, text, text + strlen(text));
}
