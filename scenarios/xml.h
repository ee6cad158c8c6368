/* XML text to a tree of spec nodes. */
#ifndef UAVS_SCENARIOS_XML_H
#define UAVS_SCENARIOS_XML_H

#include "model/spec.h"

/* Reads a document whose root is <scenario> into the spec's arena. Each node has the line on which
 * its tag opens, in `file`, which must live as long as the spec. A NUL must follow the bytes.
 *
 * *root is NULL unless the whole document was read. Stray text is an error that leaves the tree. */
enum uavs_status uavs_xml_read(struct uavs_spec *spec, const char *file, const char *bytes,
                               size_t size, struct uavs_node **root, struct uavs_error *err);

#endif
