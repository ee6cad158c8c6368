/* The formats of flight logs, in the order in which they are tried. */
#include "telemetry/intake.h"

/* Formats with a signature come first, and those that accept any table last. */
static const struct uavs_log_reader *const formats[] = {
    &uavs_ulog_format,           &uavs_dataflash_format, &uavs_tlog_format,
    &uavs_dataflash_text_format, &uavs_csv_format,       NULL,
};

const struct uavs_log_reader *uavs_format_of(const uint8_t *head, size_t size)
{
    for (size_t i = 0; formats[i]; i++) {
        if (formats[i]->sniff(head, size)) {
            return formats[i];
        }
    }
    return NULL;
}
