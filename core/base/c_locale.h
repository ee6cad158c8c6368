/* A host program or a plug-in may have called setlocale(), which must not change what is read. */
#ifndef UAVS_BASE_C_LOCALE_H
#define UAVS_BASE_C_LOCALE_H

#include <locale.h>

/* Puts this thread in the C locale, and gives what to leave it for. The C library has that locale
 * ready, so nothing is allocated. */
static inline locale_t uavs_c_locale_enter(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

static inline void uavs_c_locale_leave(locale_t outer)
{
    locale_t plain = uselocale(outer);
    if (plain != outer) {
        freelocale(plain);
    }
}

#endif
