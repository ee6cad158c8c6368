/* The fuzzing programs are linked with socket.c in place of extend/nodes/zeromq.c, so they open no
 * socket. Its other end is a function. */
#ifndef UAVS_TESTS_FUZZ_SOCKET_H
#define UAVS_TESTS_FUZZ_SOCKET_H

#include "extend/nodes/zeromq.h"

struct fuzz_peer {
    /* Called only when the socket is waited on, so no clock decides what happens. A caller's id is
     * one byte. */
    bool (*speak)(void *context, struct uavs_incoming *incoming);
    void *context;
};

/* It is the other end of the next socket to be opened. */
void fuzz_connect(struct fuzz_peer peer);

#endif
