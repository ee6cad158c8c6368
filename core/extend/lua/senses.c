/* What a script can ask about its vehicle, and about what that perceives. */
#include "autonomy/peers.h"
#include "autonomy/vocabulary.h"
#include "extend/helm.h"
#include "extend/lua/machine.h"
#include "extend/rangefinder.h"
#include "worlds/camera/camera.h"

enum { BEAM_COST = 32, PIXEL_COST = 4, PEER_COST = 32 };

static struct uavs_senses sense(lua_State *lua)
{
    struct uavs_self helm = uavs_sibling(uavs_lua_self(lua), uavs_machine_of(lua)->script->helm);
    return uavs_helm_senses(&helm);
}

static int give_number(lua_State *lua, double number)
{
    lua_pushnumber(lua, number);
    return 1;
}

static int give_vector(lua_State *lua, struct uavs_vec3 vector)
{
    lua_pushnumber(lua, vector.x);
    lua_pushnumber(lua, vector.y);
    lua_pushnumber(lua, vector.z);
    return 3;
}

static int name(lua_State *lua)
{
    lua_pushstring(lua, uavs_entity_name(uavs_lua_self(lua)).text);
    return 1;
}

static int member(lua_State *lua)
{
    lua_pushinteger(lua, uavs_member(uavs_lua_self(lua)));
    return 1;
}

static int now(lua_State *lua)
{
    return give_number(lua, uavs_seconds(uavs_lua_self(lua)->now_ns));
}

static int position(lua_State *lua)
{
    return give_vector(lua, sense(lua).position_m);
}

static int velocity(lua_State *lua)
{
    return give_vector(lua, sense(lua).velocity_mps);
}

static int home(lua_State *lua)
{
    return give_vector(lua, sense(lua).home_m);
}

static int attitude(lua_State *lua)
{
    struct uavs_senses senses = sense(lua);
    for (size_t i = 0; i < UAVS_COUNT(senses.attitude); i++) {
        lua_pushnumber(lua, senses.attitude[i]);
    }
    return UAVS_COUNT(senses.attitude);
}

static int heading(lua_State *lua)
{
    return give_number(lua, uavs_heading_of(sense(lua).attitude) / UAVS_DEGREE);
}

static int battery(lua_State *lua)
{
    return give_number(lua, sense(lua).battery);
}

static int grounded(lua_State *lua)
{
    lua_pushboolean(lua, sense(lua).grounded);
    return 1;
}

static int status(lua_State *lua)
{
    struct uavs_words words = {.rest = UAVS_HELM_STATUS_CHOICES};
    for (int place = (int)sense(lua).status; place >= 0; place--) {
        uavs_words_next(&words);
    }
    lua_pushlstring(lua, words.word, words.length);
    return 1;
}

static int ranges(lua_State *lua)
{
    const struct uavs_self *self = uavs_lua_self(lua);
    const struct uavs_module *module = uavs_rangefinder_of(self->module->system);
    if (!module) {
        return luaL_error(lua, "there are no ranges to read; give the swarm a <rangefinder>");
    }
    struct uavs_self rangefinder = uavs_sibling(self, module);
    int nbeams = (int)uavs_rangefinder_beams(module);
    double ranges_m[UAVS_MOST_BEAMS];
    uavs_lua_spend(lua, (int64_t)nbeams * BEAM_COST);
    uavs_rangefinder_read(&rangefinder, ranges_m);
    lua_createtable(lua, nbeams, 0);
    for (int i = 0; i < nbeams; i++) {
        lua_pushnumber(lua, ranges_m[i]);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static const struct uavs_module *camera_for(lua_State *lua, int picture, const char *id)
{
    const struct uavs_system *system = uavs_lua_self(lua)->module->system;
    const struct uavs_module *camera = uavs_camera_of(system, id);
    luaL_argcheck(lua, picture >= 0, 1, "give \"grey\", \"depth\" or \"events\"");
    if (!camera) {
        luaL_error(lua, "there is no image to read; give %s a <camera id=\"%s\">", system->name,
                   id ? id : "camera");
    } else if (picture == UAVS_EVENTS && !uavs_camera_has_events(camera)) {
        luaL_error(lua, "there are no events to read; give the <camera> a threshold, such as 0.2");
    }
    return camera;
}

static int image(lua_State *lua)
{
    int picture = uavs_words_find(UAVS_PICTURES, luaL_checkstring(lua, 1));
    const struct uavs_module *module = camera_for(lua, picture, luaL_optstring(lua, 2, NULL));
    struct uavs_self camera = uavs_sibling(uavs_lua_self(lua), module);
    int count = (int)uavs_camera_pixels(module);
    uavs_lua_spend(lua, (int64_t)count * PIXEL_COST);
    double *pixels = lua_newuserdatauv(lua, (size_t)count * sizeof *pixels, 0);
    if (!uavs_camera_read(&camera, (enum uavs_picture)picture, pixels)) {
        uavs_lua_halt(lua, "no memory is left for an image");
    }
    lua_createtable(lua, count, 0);
    for (int i = 0; i < count; i++) {
        if (picture == UAVS_DEPTH) {
            lua_pushnumber(lua, pixels[i]);
        } else {
            lua_pushinteger(lua, (lua_Integer)pixels[i]);
        }
        lua_rawseti(lua, -2, i + 1);
    }
    lua_pushinteger(lua, (lua_Integer)uavs_camera_width(module));
    lua_pushinteger(lua, (lua_Integer)uavs_camera_height(module));
    return 3;
}

static void push_peer(lua_State *lua, const struct uavs_self *self, const struct uavs_peer *peer)
{
    static const char *const names[] = {"x", "y", "z", "vx", "vy", "vz", "age"};
    struct uavs_vec3 at = peer->position_m, moving = peer->velocity_mps;
    const double numbers[] = {
        at.x, at.y, at.z, moving.x, moving.y, moving.z, uavs_seconds(self->now_ns - peer->made_ns)};
    lua_createtable(lua, 0, UAVS_COUNT(names) + 1);
    for (size_t i = 0; i < UAVS_COUNT(names); i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_setfield(lua, -2, names[i]);
    }
    const struct uavs_system *system = self->state->graph->systems[peer->system];
    lua_pushstring(lua, uavs_member_name(system, (uint32_t)peer->member).text);
    lua_setfield(lua, -2, "name");
}

static int neighbours(lua_State *lua)
{
    const struct uavs_self *self = uavs_lua_self(lua);
    const struct uavs_module *module =
        uavs_system_module(self->module->system, uavs_neighbours_kind.name);
    if (!module || module->kind != &uavs_neighbours_kind) {
        return luaL_error(lua, "nothing tells of neighbours; add a <flow to=\"%s\"> with <motion/>",
                          self->module->system->name);
    }
    struct uavs_self table = uavs_sibling(self, module);
    lua_Integer count = 0;
    lua_newtable(lua);
    UAVS_EACH_PEER (peer, &table) {
        uavs_lua_spend(lua, PEER_COST);
        push_peer(lua, self, peer);
        lua_rawseti(lua, -2, ++count);
    }
    return 1;
}

const luaL_Reg uavs_lua_senses[] = {
    {"name", name},         {"member", member},         {"time", now},
    {"position", position}, {"velocity", velocity},     {"home", home},
    {"attitude", attitude}, {"heading", heading},       {"battery", battery},
    {"grounded", grounded}, {"status", status},         {"ranges", ranges},
    {"image", image},       {"neighbours", neighbours}, {NULL, NULL},
};
