#include "tests/support/test.h"

#include "analysis/fields.h"

/* Turns a quaternion about one of its own axes: 1 forward, 2 left, 3 up. */
static void turn(double q[4], int axis, double angle_deg)
{
    double c = cos(angle_deg * UAVS_DEGREE / 2);
    double s = sin(angle_deg * UAVS_DEGREE / 2);
    int next = axis % 3 + 1;
    int last = next % 3 + 1;
    const double p[4] = {q[0], q[1], q[2], q[3]};
    q[0] = c * p[0] - s * p[axis];
    q[axis] = c * p[axis] + s * p[0];
    q[next] = c * p[next] + s * p[last];
    q[last] = c * p[last] - s * p[next];
}

TEST(attitude_is_as_autopilots_give_it)
{
    static const double cases[][3] = {{0, 0, 90}, {20, 0, 10}, {0, 15, 180}, {-170, -80, 359}};
    for (size_t i = 0; i < UAVS_COUNT(cases); i++) {
        double q[4] = {1, 0, 0, 0};   /* facing east */
        turn(q, 3, 90 - cases[i][2]); /* to north, and then clockwise */
        turn(q, 2, -cases[i][1]);     /* nose up */
        turn(q, 1, cases[i][0]);      /* left side up */
        double angles_deg[3];
        uavs_attitude_deg(q, angles_deg);
        for (size_t axis = 0; axis < 3; axis++) {
            assert_near(angles_deg[axis], cases[i][axis], 1e-10);
        }
    }
}

TEST(no_attitude_gives_no_angles)
{
    double angles_deg[3];
    uavs_attitude_deg((double[]){NAN, NAN, NAN, NAN}, angles_deg);
    assert_true(isnan(angles_deg[0]) && isnan(angles_deg[1]) && isnan(angles_deg[2]));
}

TEST_MAIN(CASE(attitude_is_as_autopilots_give_it), CASE(no_attitude_gives_no_angles))
