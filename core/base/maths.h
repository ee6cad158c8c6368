/* Functions that give the same bits on every CPU. glibc's sin, exp, log and pow do not, so whatever
 * feeds a run or a stored value uses these, arithmetic and sqrt. */
#ifndef UAVS_BASE_MATHS_H
#define UAVS_BASE_MATHS_H

#include <math.h>
#include <stdint.h>

#define UAVS_PI 3.14159265358979323846
#define UAVS_DEGREE (UAVS_PI / 180)
#define UAVS_GRAVITY_MPS2 9.80665
#define UAVS_NS_PER_US 1000
#define UAVS_NS_PER_MS 1000000
#define UAVS_NS_PER_S 1000000000

double uavs_sin(double x);
double uavs_cos(double x);
double uavs_tan(double x);
double uavs_asin(double x);
double uavs_acos(double x);
double uavs_atan(double x);
double uavs_atan2(double y, double x);
double uavs_exp(double x);
double uavs_expm1(double x);
double uavs_log(double x);
double uavs_log1p(double x);
double uavs_log2(double x);
double uavs_log10(double x);
double uavs_pow(double x, double y);
double uavs_erfc(double x);

static inline double uavs_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double uavs_max(double a, double b)
{
    return a > b ? a : b;
}

/* -1, 0 or 1, as for qsort(). */
static inline int uavs_order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static inline double uavs_clamp(double x, double low, double high)
{
    return uavs_min(high, uavs_max(low, x));
}

/* Rounded for printing with "%.1f", and never "-0.0". */
static inline double uavs_tenths(double x)
{
    return rint(x * 10) / 10 + 0.0;
}

/* The nearest nanosecond to a time that is not negative. */
static inline int64_t uavs_ns(double time_s)
{
    return llrint(time_s * UAVS_NS_PER_S);
}

static inline double uavs_seconds(int64_t time_ns)
{
    return (double)time_ns / UAVS_NS_PER_S;
}

struct uavs_vec3 {
    double x, y, z;
};

static inline struct uavs_vec3 uavs_add(struct uavs_vec3 a, struct uavs_vec3 b)
{
    return (struct uavs_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline struct uavs_vec3 uavs_sub(struct uavs_vec3 a, struct uavs_vec3 b)
{
    return (struct uavs_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline struct uavs_vec3 uavs_scale(struct uavs_vec3 a, double factor)
{
    return (struct uavs_vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + factor b */
static inline struct uavs_vec3 uavs_add_scaled(struct uavs_vec3 a, struct uavs_vec3 b,
                                               double factor)
{
    return uavs_add(a, uavs_scale(b, factor));
}

static inline double uavs_dot(struct uavs_vec3 a, struct uavs_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline struct uavs_vec3 uavs_cross(struct uavs_vec3 a, struct uavs_vec3 b)
{
    return (struct uavs_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double uavs_length(struct uavs_vec3 a)
{
    return sqrt(uavs_dot(a, a));
}

static inline double uavs_level_length(struct uavs_vec3 a)
{
    return sqrt(a.x * a.x + a.y * a.y);
}

#endif
