#include "tests/fuzz/socket.h"

#include <limits.h>

#include "tests/fuzz/fuzz.h"

#define UNUSED __attribute__((unused))

static struct uavs_socket {
    struct fuzz_peer peer;
    bool is_silent;
    bool has_hung_up[UCHAR_MAX + 1];
} only;

void fuzz_connect(struct fuzz_peer peer)
{
    only = (struct uavs_socket){.peer = peer};
}

enum uavs_status uavs_zeromq_load(struct uavs_error *err UNUSED)
{
    return UAVS_OK;
}

enum uavs_status uavs_socket_listen(struct uavs_socket **socket, const char *address UNUSED,
                                    const struct uavs_curve_key *secret UNUSED,
                                    const struct uavs_invitee *guests UNUSED, size_t nguests UNUSED,
                                    struct uavs_error *err UNUSED)
{
    *socket = &only;
    return UAVS_OK;
}

enum uavs_status uavs_socket_dial(struct uavs_socket **socket, const char *address,
                                  const struct uavs_curve_key *secret,
                                  const struct uavs_curve_key *listeners UNUSED,
                                  struct uavs_error *err)
{
    return uavs_socket_listen(socket, address, secret, NULL, 0, err);
}

const char *uavs_socket_address(const struct uavs_socket *socket UNUSED)
{
    return "nowhere";
}

bool uavs_socket_has_refused(const struct uavs_socket *socket UNUSED)
{
    return false;
}

bool uavs_socket_connected(struct uavs_socket *socket, double wait_s UNUSED)
{
    return !socket->is_silent;
}

bool uavs_socket_send(struct uavs_socket *socket, const struct uavs_caller *to,
                      const struct uavs_telegram *telegram)
{
    struct uavs_text bytes = {0};
    struct uavs_telegram read;
    uavs_telegram_append(telegram, &bytes);
    fuzz_require(!uavs_telegram_decode(bytes.bytes, bytes.length, &read));
    uavs_text_free(&bytes);
    bool *has_hung_up = &socket->has_hung_up[to ? to->id[0] : 0];
    bool arrives = !*has_hung_up;
    *has_hung_up |= telegram->type == UAVS_T_FAIL || telegram->type == UAVS_T_CLOSE;
    return arrives;
}

bool uavs_socket_receive(struct uavs_socket *socket, double wait_s, struct uavs_incoming *incoming)
{
    *incoming = (struct uavs_incoming){.caller.size = 1};
    if (wait_s <= 0) {
        return false;
    }
    socket->is_silent = !socket->peer.speak(socket->peer.context, incoming);
    socket->has_hung_up[incoming->caller.id[0]] = false;
    return !socket->is_silent;
}

void uavs_socket_close(struct uavs_socket *socket UNUSED)
{
}

enum uavs_status uavs_curve_pair(struct uavs_curve_key *public UNUSED,
                                 struct uavs_curve_key *secret UNUSED, struct uavs_error *err)
{
    return uavs_fail(err, UAVS_EIO, UAVS_NOWHERE, "this socket has no keys");
}
