#include "extend/lua/paths.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "extend/lua/script.h"

/* The script whose place, as NAME:, begins the text; or NULL. */
static const struct uavs_lua_source *script_at(const struct uavs_spec *spec, const char *text)
{
    for (const struct uavs_node *node = spec->root; node;
         node = uavs_node_following(node, spec->root)) {
        const struct uavs_lua_source *script = uavs_script_source(node);
        size_t length = script ? strlen(script->name) : 0;
        if (script && strncmp(text, script->name, length) == 0 && text[length] == ':' &&
            isdigit((unsigned char)text[length + 1])) {
            return script;
        }
    }
    return NULL;
}

static void say_with_paths(struct uavs_text *out, const struct uavs_spec *spec, const char *message)
{
    for (const char *at = message; (at = strchr(at, ' '));) {
        const struct uavs_lua_source *script = script_at(spec, ++at);
        if (script) {
            uavs_text_bytes(out, message, (size_t)(at - message));
            uavs_text_add(out, script->path);
            message = at += strlen(script->name);
        }
    }
    uavs_text_add(out, message);
}

void uavs_lua_name_paths(const struct uavs_spec *spec, struct uavs_error *err)
{
    for (size_t i = 0; i < err->count; i++) {
        struct uavs_text said = {0};
        say_with_paths(&said, spec, err->messages[i].text);
        char *text = said.failed ? NULL : strdup(uavs_text_of(&said));
        if (text) {
            free(err->messages[i].text);
            err->messages[i].text = text;
        }
        uavs_text_free(&said);
    }
}
