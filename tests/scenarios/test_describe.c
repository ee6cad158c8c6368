#include <string.h>

#include "scenarios/describe.h"
#include "tests/support/test.h"

static const struct uavs_field beacon_fields[] = {
    {"colour", "of the <light>", .type = UAVS_CHOICE, .choices = "red green", .fallback = "red"},
    {"power", "drawn while lit", .role = UAVS_PARAMETER, .unit = "W", .min = 1, .max = 9},
    {"position", "where it is", .role = UAVS_INPUT, .unit = "m", .width = 3},
    {"lit", "whether it shines", .role = UAVS_OUTPUT, .type = UAVS_FLAG},
};
static const struct uavs_metric beacon_metrics[] = {{"flashes", .help = "times lit"}};
static const struct uavs_kind beacon = {"beacon", "a flashing light", UAVS_FIELDS(beacon_fields),
                                        UAVS_METRICS(beacon_metrics)};

static const struct uavs_field hidden_fields[] = {{"secret", .help = "not for modules"}};
static const struct uavs_kind hidden = {"hidden", "", UAVS_FIELDS(hidden_fields), .internal = true};

static const struct uavs_element scenario = {"scenario", .help = "the whole"};
static const struct uavs_element module = {"module", "a part", .top = true, .takes_kind = true};

static const struct uavs_element *const elements[] = {&scenario, &module};
static const struct uavs_kind *const kinds[] = {&beacon, &hidden};
static const struct uavs_registry registry = {elements, UAVS_COUNT(elements), kinds,
                                              .nkinds = UAVS_COUNT(kinds)};

TEST(a_new_kind_is_described_from_its_table)
{
    struct uavs_text out = {0};
    struct uavs_error err = {0};
    assert_ok(uavs_describe(&registry, "beacon", &out, &err), &err);
    assert_string_equal(uavs_text_of(&out),
                        "Module kind beacon\n"
                        "  a flashing light\n"
                        "\nAttributes:\n"
                        "  colour            of the <light> (one of red, green; default red)\n"
                        "  power             drawn while lit (a number in W, from 1 to 9)\n"
                        "\nInputs:\n"
                        "  position          where it is (3 numbers in m)\n"
                        "\nOutputs:\n"
                        "  lit               whether it shines (true or false)\n"
                        "\nMetrics:\n"
                        "  flashes           times lit\n");
    uavs_text_clear(&out);
    assert_ok(uavs_describe(&registry, NULL, &out, &err), &err);
    require(strstr(uavs_text_of(&out), "  beacon            a flashing light\n"));

    assert_int_equal(uavs_describe(&registry, "bacon", &out, &err), UAVS_EINPUT);
    assert_message(&err, "did you mean \"beacon\"?");
    uavs_text_free(&out);
    uavs_error_free(&err);
}

TEST(the_schema_gives_modules_the_attributes_of_the_kinds_that_they_can_be)
{
    struct uavs_text out = {0};
    struct uavs_error err = {0};
    assert_ok(uavs_schema_write(&registry, &out, &err), &err);
    const char *schema = uavs_text_of(&out);
    require(strstr(schema, "<xs:attribute name=\"power\""));
    require(strstr(schema, "<xs:enumeration value=\"green\"/>"));
    require(strstr(schema, "of the &lt;light&gt;"));
    require(!strstr(schema, "name=\"position\""));
    require(!strstr(schema, "name=\"secret\""));
    uavs_text_free(&out);
}

TEST_MAIN(CASE(a_new_kind_is_described_from_its_table),
          CASE(the_schema_gives_modules_the_attributes_of_the_kinds_that_they_can_be))
