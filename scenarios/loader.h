/* What load.c, documents.c, includes.c and side_files.c share. */
#ifndef UAVS_SCENARIOS_LOADER_H
#define UAVS_SCENARIOS_LOADER_H

#include <sys/stat.h>

#include "scenarios/load.h"

enum { UAVS_MOST_SCENARIO_FILES = 1000 };

/* The scenario's name as a resource, so that neither moving nor renaming it shows in a result. */
#define UAVS_SCENARIO_RESOURCE "scenario.xml"

/* A file of a scenario: on a disk, in a package, or among the resources of a result. */
struct uavs_document {
    const char *path;
    const char *shown; /* as its nodes' places name it */
    const char *name;  /* as a resource: the paths that led to it from the scenario, joined */
    const struct uavs_document *includer;
    struct stat identity;               /* zero for standard input or a string */
    const struct uavs_resource *member; /* its identity within a package, or NULL */
    bool is_map;
    bool is_outside;  /* the user, and not a package, has given its absolute name */
    bool is_recalled; /* it is a resource, and not on any disk */
};

struct uavs_loader {
    struct uavs_spec *spec;
    struct uavs_error *err;
    const struct uavs_document *scenarios[UAVS_MOST_SCENARIO_FILES]; /* each that has been read */
    size_t nscenarios;
    size_t nincludes; /* also of files that had been read */
};

/* The file that `from` names as `written`; NULL without memory. */
struct uavs_document *uavs_document_locate(struct uavs_loader *loader,
                                           const struct uavs_document *from, const char *written);

/* Fills in its identity, if it has one. Fetching it will say what is wrong. */
void uavs_document_identify(const struct uavs_spec *spec, struct uavs_document *file);

/* Whether the two are one file, by whatever paths. */
bool uavs_document_is(const struct uavs_document *a, const struct uavs_document *b);

/* The spec's resource of that name, or NULL. */
const struct uavs_resource *uavs_resource_find(const struct uavs_spec *spec, const char *name);

/* Gives the file's resource, reading it if it is new. */
enum uavs_status uavs_document_fetch(struct uavs_loader *loader, const struct uavs_document *file,
                                     struct uavs_where named_at, struct uavs_resource *resource);

/* Whether the element's file is a map, which may be large. */
bool uavs_names_map(const struct uavs_node *node);

/* Moves a file's top-level elements to the end of the scenario, with those that it includes. */
enum uavs_status uavs_includes_splice(struct uavs_loader *loader, const struct uavs_document *file,
                                      struct uavs_node *first);

/* Reads every file that an element names, into its children or its asset. */
enum uavs_status uavs_side_files_read(struct uavs_loader *loader);

/* Refuses the root of a file whose format is newer than ours. None of it can then be judged. */
enum uavs_status uavs_check_format(const struct uavs_node *root, struct uavs_error *err);

#endif
