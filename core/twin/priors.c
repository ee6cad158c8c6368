/* Starting weights: one ridge regression over the flights that uavs-prediction(7) lists, each
 * weighted by the inverse of its constant-velocity error. */
#include "twin/forecast.h"

/* clang-format off */
const struct uavs_cue_prior uavs_cue_priors[UAVS_CUES] = {
    /*                           level: 1 s    2 s    5 s  vertical: 1 s  2 s    5 s  deviation */
    [CUE_VELOCITY]            = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_ACCELERATION]        = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_JERK]                = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_TREND]               = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_OLD_TREND]           = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_TURN]                = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_QUICK_VELOCITY]      = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_CALM_VELOCITY]       = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_CALM_ACCELERATION]   = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_CALM_POSITION]       = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_HAUNT]               = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_SURPLUS]             = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_LEAN_RATE]           = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_LEAN_JERK]           = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_LEAN_TREND]          = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_TARGET_VELOCITY]     = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_TARGET_RATE]         = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_TARGET_TREND]        = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_TARGET_OFFSET]       = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_SURGE]               = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
    [CUE_WAYPOINT]            = {{{ 0.00,  0.00,  0.00}, { 0.00,  0.00,  0.00}}, 0.5},
};
/* clang-format on */
