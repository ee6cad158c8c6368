/* Cells in the locale of the environment, which tests/cli/surroundings.bats also makes German. */
#include <locale.h>

#include "base/text.h"
#include "telemetry/csv/cells.h"
#include "tests/support/test.h"

TEST(the_locale_of_a_host_program_changes_no_cell)
{
    setlocale(LC_ALL, "");
    int64_t time_ns;
    assert_true(uavs_csv_count_ns("12.25", 0, uavs_csv_unit(UAVS_CSV_TIME, "s"), &time_ns));
    assert_int_equal(time_ns, 12250000000);
    assert_near(uavs_csv_number("1.5e3", 0, UAVS_CSV_PLAIN, NULL), 1500, 0);
    assert_int_equal(uavs_csv_clock_ns("1 May 1970 00:00:01", &time_ns), UAVS_CSV_UNIX_TIME);
    assert_int_equal(time_ns, (INT64_C(120) * 86400 + 1) * 1000000000);
    assert_string_equal(uavs_digits(1.5e-20).text, "1.5e-20");
}

TEST_MAIN(CASE(the_locale_of_a_host_program_changes_no_cell))
