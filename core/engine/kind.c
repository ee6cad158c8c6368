#include "engine/kind.h"

#include <string.h>

int uavs_field_find(const struct uavs_field *fields, size_t nfields, const char *name)
{
    for (size_t i = 0; i < nfields; i++) {
        if (strcmp(fields[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}
