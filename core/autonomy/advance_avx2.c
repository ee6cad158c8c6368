#define UPDATE uavs_advance_avx2
#include "autonomy/advance.h"
