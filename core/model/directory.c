#include "model/directory.h"

#include <string.h>

#include "base/index.h"
#include "base/text.h"

/* Elements, listed under keys. */
struct lists {
    struct uavs_index places;
    struct uavs_nodes *items;
    size_t count;
};

/* By attribute. Each is made when it is first asked for. */
struct concordances {
    struct uavs_index places;
    struct lists *items;
    size_t count;
};

struct uavs_directory {
    struct uavs_arena *arena;
    struct uavs_node *root;
    struct lists by_id, by_name;
    struct concordances *by_word;
};

static struct uavs_nodes look_up(const struct lists *lists, const char *key)
{
    size_t place = uavs_index_find(&lists->places, key);
    return place != SIZE_MAX ? lists->items[place] : (struct uavs_nodes){0};
}

static bool enter(struct uavs_arena *arena, struct lists *lists, const char *key,
                  struct uavs_node *node)
{
    size_t place = uavs_index_find(&lists->places, key);
    if (place >= lists->count) {
        place = lists->count;
        if (!UAVS_APPEND(arena, lists->items, lists->count) ||
            !uavs_index_put(arena, &lists->places, key, place)) {
            return false;
        }
    }
    struct uavs_nodes *nodes = &lists->items[place];
    bool is_there = nodes->count > 0 && nodes->items[nodes->count - 1] == node;
    if (!is_there && !UAVS_APPEND(arena, nodes->items, nodes->count)) {
        return false;
    }
    nodes->items[nodes->count - 1] = node;
    return true;
}

const struct uavs_spec *uavs_spec_view(const struct uavs_spec *spec, struct uavs_arena *arena)
{
    struct uavs_spec *view = uavs_arena_alloc(arena, 1, sizeof *view);
    struct uavs_directory *directory = uavs_arena_alloc(arena, 1, sizeof *directory);
    struct concordances *by_word = uavs_arena_alloc(arena, 1, sizeof *by_word);
    if (!view || !directory || !by_word) {
        return NULL;
    }
    *directory = (struct uavs_directory){arena, spec->root, .by_word = by_word};
    for (struct uavs_node *node = spec->root->children; node; node = node->next) {
        const char *id = uavs_node_text(node, "id");
        if (!enter(arena, &directory->by_name, node->name, node) ||
            (id && !enter(arena, &directory->by_id, id, node))) {
            return NULL;
        }
    }
    *view = *spec;
    view->directory = directory;
    return view;
}

struct uavs_nodes uavs_directory_by_id(const struct uavs_directory *directory, const char *id)
{
    return look_up(&directory->by_id, id);
}

struct uavs_nodes uavs_directory_by_name(const struct uavs_directory *directory, const char *name)
{
    return look_up(&directory->by_name, name);
}

static bool enter_words(const struct uavs_directory *directory, const char *attribute,
                        struct lists *lists)
{
    struct uavs_node *root = directory->root;
    for (struct uavs_node *node = root; node; node = uavs_node_following(node, root)) {
        const char *text = uavs_node_text(node, attribute);
        struct uavs_words words = {.rest =
                                       text && strstr(text, UAVS_ANY_WORD) ? UAVS_ANY_WORD : text};
        while (text && uavs_words_next(&words)) {
            const char *word = uavs_arena_bytes(directory->arena, words.word, words.length);
            if (!word || !enter(directory->arena, lists, word, node)) {
                return false;
            }
        }
    }
    return true;
}

bool uavs_directory_by_word(const struct uavs_directory *directory, const char *attribute,
                            const char *word, struct uavs_nodes *nodes)
{
    struct concordances *made = directory->by_word;
    size_t place = uavs_index_find(&made->places, attribute);
    if (place == SIZE_MAX) {
        place = made->count;
        const char *key = uavs_arena_text(directory->arena, attribute);
        if (!key || !UAVS_APPEND(directory->arena, made->items, made->count) ||
            !enter_words(directory, attribute, &made->items[place]) ||
            !uavs_index_put(directory->arena, &made->places, key, place)) {
            return false;
        }
    }
    *nodes = look_up(&made->items[place], word);
    return true;
}

/* Where a search of the scenario for an id can begin. */
static struct uavs_node *first_candidate(const struct uavs_spec *spec, const char *id)
{
    if (!spec->directory) {
        return spec->root ? spec->root->children : NULL;
    }
    struct uavs_nodes nodes = uavs_directory_by_id(spec->directory, id);
    return nodes.count > 0 ? nodes.items[0] : NULL;
}

struct uavs_node *uavs_spec_find(const struct uavs_spec *spec, const char *elements, const char *id)
{
    struct uavs_node *firsts[] = {first_candidate(spec, id),
                                  spec->library ? spec->library->children : NULL};
    for (size_t i = 0; i < UAVS_COUNT(firsts); i++) {
        for (struct uavs_node *node = firsts[i]; node; node = node->next) {
            const char *its_id = uavs_node_text(node, "id");
            if (its_id && strcmp(its_id, id) == 0 &&
                (!elements || uavs_words_find(elements, node->name) >= 0)) {
                return node;
            }
        }
    }
    return NULL;
}
