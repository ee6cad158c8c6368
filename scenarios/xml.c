/* Builds the tree from libxml2's SAX callbacks. A DOM would clip line numbers at 65535. */
#include "scenarios/xml.h"

#include <libxml/SAX2.h>
#include <libxml/parserInternals.h>
#include <string.h>

#include "base/encoding.h"
#include "base/text.h"
#include "extend/lua/script.h"
#include "scenarios/markup.h"

enum { DEEPEST = 32, QUOTED_BYTES = 40 };

static const char space[] = " \t\r\n";
static const char schema_instance[] = "http://www.w3.org/2001/XMLSchema-instance";

/* libxml2 passes five pointers for each attribute. */
enum { LOCAL_NAME, PREFIX, NAMESPACE, VALUE, VALUE_END, ATTRIBUTE_PARTS };

struct reader {
    struct uavs_spec *spec;
    const char *file;
    struct uavs_error *err;
    xmlParserCtxt *parser;
    struct uavs_node *root, *open;
    int depth;
    bool in_stray_text;    /* which has been reported */
    struct uavs_text code; /* of the open <script> */
    int code_breaks;       /* the line breaks in that, and above it */
    int code_above;
    bool stopped;
    enum uavs_status status;
};

static void stop(struct reader *reader, enum uavs_status status)
{
    reader->status = status;
    reader->stopped = true;
    xmlStopParser(reader->parser);
}

static struct uavs_where here(const struct reader *reader)
{
    return (struct uavs_where){reader->file, xmlSAX2GetLineNumber(reader->parser)};
}

/* The parser stands at the end of the tag, which may span lines but cannot hold a '<'. */
static struct uavs_where tag_start(const struct reader *reader)
{
    struct uavs_where where = here(reader);
    const xmlParserInput *input = reader->parser->input;
    for (const xmlChar *at = input->cur; at > input->base && at[-1] != '<'; at--) {
        where.line -= at[-1] == '\n';
    }
    return where;
}

static const char *qualified(struct reader *reader, const xmlChar *prefix, const xmlChar *name)
{
    return prefix ? uavs_arena_printf(&reader->spec->arena, "%s:%s", prefix, name)
                  : (const char *)name;
}

static bool add_attribute(struct reader *reader, struct uavs_node *node, const xmlChar **parts)
{
    /* While it substitutes no entities, libxml2 hands each ampersand on in this form. */
    static const char ampersand[] = "&#38;";
    if (xmlStrEqual(parts[NAMESPACE], BAD_CAST schema_instance)) {
        return true;
    }
    struct uavs_text value = {0};
    for (const xmlChar *at = parts[VALUE]; at < parts[VALUE_END];) {
        uavs_text_bytes(&value, at, 1);
        at += strncmp((const char *)at, ampersand, strlen(ampersand)) == 0 ? strlen(ampersand) : 1;
    }
    const char *name = qualified(reader, parts[PREFIX], parts[LOCAL_NAME]);
    bool added =
        name && !value.failed && uavs_node_set(reader->spec, node, name, uavs_text_of(&value));
    uavs_text_free(&value);
    return added;
}

static enum uavs_status check_tag(const struct reader *reader, const char *name)
{
    if (!reader->open && strcmp(name, "scenario") != 0) {
        return uavs_fail(reader->err, UAVS_EINPUT, tag_start(reader),
                         "the outermost element is <%s>; a scenario file is one <scenario>", name);
    }
    if (reader->depth == DEEPEST) {
        return uavs_fail(reader->err, UAVS_EINPUT, tag_start(reader),
                         "elements are nested more than %d deep; close the outer ones", DEEPEST);
    }
    return UAVS_OK;
}

static void on_start(void *context, const xmlChar *local_name, const xmlChar *prefix,
                     const xmlChar *uri, int nnamespaces, const xmlChar **namespaces,
                     int nattributes, int ndefaulted, const xmlChar **attributes)
{
    (void)uri, (void)nnamespaces, (void)namespaces, (void)ndefaulted;
    struct reader *reader = context;
    const char *name = qualified(reader, prefix, local_name);
    if (name && check_tag(reader, name) != UAVS_OK) {
        stop(reader, UAVS_EINPUT);
        return;
    }
    struct uavs_node *node =
        name ? uavs_node_add(reader->spec, reader->open, name, tag_start(reader)) : NULL;
    bool added = node != NULL;
    for (size_t i = 0; added && i < (size_t)nattributes; i++) {
        added = add_attribute(reader, node, &attributes[i * ATTRIBUTE_PARTS]);
    }
    if (!added) {
        stop(reader, uavs_no_memory(reader->err));
        return;
    }
    reader->root = reader->root ? reader->root : node;
    reader->open = node;
    reader->depth++;
    reader->in_stray_text = false;
}

static bool is_in_script(const struct reader *reader)
{
    return reader->open && strcmp(reader->open->name, uavs_script_element.name) == 0;
}

/* Pads it where comments and elements stood, so that its lines are as far apart as in the file. */
static void add_code(struct reader *reader, const xmlChar *text, int length)
{
    for (int i = 0; i < length; i++) {
        reader->code_breaks += text[i] == '\n';
    }
    if (reader->code.length == 0 && reader->code_breaks + 1 < here(reader).line) {
        reader->code_above = here(reader).line - 1 - reader->code_breaks;
        reader->code_breaks += reader->code_above;
    }
    for (; reader->code_breaks + 1 < here(reader).line; reader->code_breaks++) {
        uavs_text_add(&reader->code, "\n");
    }
    uavs_text_bytes(&reader->code, text, (size_t)length);
}

static void close_script(struct reader *reader)
{
    struct uavs_arena *arena = &reader->spec->arena;
    const char *code = uavs_text_of(&reader->code);
    if (code[strspn(code, space)] || reader->code.failed) {
        struct uavs_lua_source *source = uavs_arena_alloc(arena, 1, sizeof *source);
        if (reader->code.failed || !source || !(code = uavs_arena_text(arena, code))) {
            stop(reader, uavs_no_memory(reader->err));
            return;
        }
        *source = (struct uavs_lua_source){reader->file, .text = code, strlen(code), true,
                                           reader->code_above};
        reader->open->asset = source;
    }
    uavs_text_clear(&reader->code);
    reader->code_breaks = reader->code_above = 0;
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri)
{
    (void)name, (void)prefix, (void)uri;
    struct reader *reader = context;
    if (is_in_script(reader)) {
        close_script(reader);
    }
    reader->open = reader->open->parent;
    reader->depth--;
    reader->in_stray_text = false;
}

static void on_text(void *context, const xmlChar *text, int length)
{
    struct reader *reader = context;
    if (is_in_script(reader)) {
        add_code(reader, text, length);
        return;
    }
    int first = 0;
    while (first < length && strchr(space, text[first])) {
        first++;
    }
    if (first == length || reader->in_stray_text || reader->stopped || !reader->open) {
        return;
    }
    struct uavs_where where = here(reader);
    for (int i = first; i < length; i++) {
        where.line -= text[i] == '\n';
    }
    int end = first;
    while (end < length && text[end] != '\n' &&
           (end - first < QUOTED_BYTES || (text[end] & 0xc0) == 0x80)) { /* whole characters */
        end++;
    }
    reader->in_stray_text = true;
    reader->status = uavs_fail(reader->err, UAVS_EINPUT, where,
                               "stray text \"%.*s\" in <%s>; values go in attributes, and remarks "
                               "in <!-- comments -->",
                               end - first, text + first, reader->open->name);
}

static void on_doctype(void *context, const xmlChar *name, const xmlChar *public_id,
                       const xmlChar *system_id)
{
    (void)name, (void)public_id, (void)system_id;
    struct reader *reader = context;
    stop(reader, uavs_fail(reader->err, UAVS_EINPUT, here(reader),
                           "a DOCTYPE is not allowed; remove it, and share values with <param> "
                           "and <include>"));
}

static const char *remedy_for(int code)
{
    switch (code) {
    case XML_ERR_LT_IN_ATTRIBUTE:
        return "close the value's quotes, or write < as &lt;";
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
    case XML_ERR_UNDECLARED_ENTITY:
        return "write & as &amp;";
    case XML_ERR_NAME_REQUIRED:
        return "write & as &amp;, and start each element and attribute with its name";
    case XML_ERR_ATTRIBUTE_NOT_STARTED:
    case XML_ERR_ATTRIBUTE_WITHOUT_VALUE:
        return "write each attribute as name=\"value\", in straight quotes";
    case XML_ERR_ATTRIBUTE_REDEFINED:
        return "give it once";
    case XML_ERR_TAG_NAME_MISMATCH:
    case XML_ERR_TAG_NOT_FINISHED:
        return "close that element, with /> if it holds nothing";
    case XML_ERR_HYPHEN_IN_COMMENT:
        return "XML allows no -- inside a comment";
    case XML_ERR_INVALID_CHAR:
    case XML_ERR_INVALID_ENCODING:
        return "save the file as UTF-8 text";
    case XML_ERR_DOCUMENT_EMPTY:
        return "a scenario starts with <scenario>, and `uavs-scenario import` makes one from a "
               "mission";
    case XML_ERR_DOCUMENT_END:
        return "nothing may follow </scenario>";
    case XML_ERR_RESERVED_XML_NAME:
        return "remove what stands before <?xml";
    default:
        return "mend the XML here";
    }
}

/* Only the first fault is reported, as the later ones follow from it. */
static void on_fault(void *context, const xmlError *fault)
{
    struct reader *reader = context;
    if (reader->stopped || fault->level != XML_ERR_FATAL) {
        return;
    }
    const char *message = fault->message ? fault->message : "";
    struct uavs_where where = {reader->file, fault->line};
    reader->stopped = true;
    reader->status =
        uavs_fail(reader->err, UAVS_EINPUT, where, "malformed XML: %.*s; %s",
                  (int)strcspn(message, "\n"), message,
                  is_in_script(reader)
                      ? "put Lua that has < or & within <![CDATA[ and ]]>, and close the <script>"
                      : remedy_for(fault->code));
}

enum uavs_status uavs_xml_read(struct uavs_spec *spec, const char *file, const char *bytes,
                               size_t size, struct uavs_node **root, struct uavs_error *err)
{
    *root = NULL;
    if (strspn(bytes, space) >= size) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(file),
                         "the file is empty; `uavs-scenario new` writes a scenario to start from");
    }
    const char *remedy = uavs_format_remedy(bytes, size, NULL);
    if (remedy) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(file), "this is not a scenario; %s",
                         remedy);
    }
    UAVS_TRY(uavs_markup_check(file, bytes, size, err));
    struct reader reader = {.spec = spec, .file = file, .err = err};
    reader.parser = xmlCreateMemoryParserCtxt(bytes, (int)size);
    if (!reader.parser) {
        return uavs_no_memory(err);
    }
    xmlCtxtUseOptions(reader.parser, XML_PARSE_NONET);
    /* The handler's parameter gained its const in libxml2 2.12. */
    xmlStructuredErrorFunc handler = (xmlStructuredErrorFunc)on_fault;
    *reader.parser->sax = (xmlSAXHandler){
        .initialized = XML_SAX2_MAGIC,
        .internalSubset = on_doctype,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .serror = handler,
    };
    reader.parser->userData = &reader;

    /* Faults of encoding go to the thread's handler, which would print them. */
    xmlStructuredErrorFunc outer_handler = xmlStructuredError;
    void *outer_context = xmlStructuredErrorContext;
    xmlSetStructuredErrorFunc(&reader, handler);
    bool whole = xmlParseDocument(reader.parser) == 0 && reader.root;
    xmlSetStructuredErrorFunc(outer_context, outer_handler);
    xmlFreeParserCtxt(reader.parser);
    uavs_text_free(&reader.code);

    if (!whole && !reader.stopped) {
        return uavs_fail(err, UAVS_EINPUT, UAVS_IN_FILE(file),
                         "malformed XML; save the scenario as UTF-8 text");
    }
    *root = reader.stopped ? NULL : reader.root;
    return reader.status;
}
