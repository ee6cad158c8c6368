/* Random text from a grammar. In a rule's text:
 *
 *   {a|b|}   is one of the alternatives, each as likely; they may be empty, and may nest
 *   {1..9}   is a whole number from 1 to 9
 *   {0~2.5}  is a number from 0 to 2.5, with three decimals
 *   @name    is the rule of that name, which is made of small letters and underscores
 *   ${...}   stands for itself */
#ifndef UAVS_TESTS_GRAMMAR_H
#define UAVS_TESTS_GRAMMAR_H

#include "base/random.h"
#include "base/text.h"

struct grammar_rule {
    const char *name, *text;
};

struct grammar {
    const struct grammar_rule *const *books; /* lists of rules; each, and this, ends with NULL */
    struct uavs_rng rng;
    struct uavs_text *out;
};

/* Appends one expansion of `text`. A rule that is missing fails the test. */
void grammar_expand(struct grammar *grammar, const char *text);

#endif
