#define UPDATE uavs_advance_baseline
#include "autonomy/advance.h"
