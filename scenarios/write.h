/* Spec nodes as XML text. */
#ifndef UAVS_SCENARIOS_WRITE_H
#define UAVS_SCENARIOS_WRITE_H

#include "base/text.h"
#include "model/params.h"

#define UAVS_XML_DECLARATION "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"

/* Appends text that reads back the same from an attribute's value or an element's content. */
void uavs_xml_escape(struct uavs_text *out, const char *text);

/* Appends a node and all that it holds, indented for its depth. */
void uavs_xml_write(struct uavs_text *out, const struct uavs_node *node, int depth);

/* Appends a valid scenario as one document that flies the same, without includes, missions or link
 * traces. Expressions are worked out with `params`, except in an attribute that depends on a draw.
 */
enum uavs_status uavs_scenario_expand(const struct uavs_spec *spec, struct uavs_params *params,
                                      struct uavs_text *out, struct uavs_error *err);

#endif
