/* What headers mean. */
#include <string.h>

#include "telemetry/csv/layout.h"

const struct uavs_csv_meaning uavs_csv_meanings[CSV_FIELDS] = {
    [CSV_T] = {"t", UAVS_CSV_TIME,
               "t time elapsed elapsedtime timeelapsed flighttime flytime simtime timeboot "
               "timestamp stamp unixtime epoch seconds:s secs:s millis:ms datetimeutc timeutc "
               "timestamputc utctime utc datetime isotime date"},
    [CSV_VEHICLE] = {"vehicle", UAVS_CSV_TEXT,
                     "vehicle vehicleid drone droneid uav uavid agent agentid robot robotid "
                     "aircraft sysid systemid callsign id"},
    [CSV_LON] = {"lon", UAVS_CSV_ANGLE, "lon longitude lng long"},
    [CSV_LAT] = {"lat", UAVS_CSV_ANGLE, "lat latitude"},
    [CSV_ALT] = {"alt", UAVS_CSV_LENGTH,
                 "alt altitude altmsl altitudemsl altamsl altitudeamsl height relativealt relalt "
                 "altrel relativealtitude heightabovetakeoff altagl altitudeagl elevation ele"},
    [CSV_X] = {"x", UAVS_CSV_LENGTH,
               "east easting pe poseast x posx positionx xpos xposition px tx prsrx"},
    [CSV_Y] = {"y", UAVS_CSV_LENGTH,
               "north northing pn posnorth y posy positiony ypos yposition py ty prsry"},
    [CSV_Z] = {"z", UAVS_CSV_LENGTH,
               "up -down -pd -posdown z posz positionz zpos zposition pz tz prsrz"},
    [CSV_VX] = {"vx", UAVS_CSV_SPEED,
                "ve veast vele veleast velocityeast vx velx velocityx xvel xvelocity vrsrx"},
    [CSV_VY] = {"vy", UAVS_CSV_SPEED,
                "vn vnorth veln velnorth velocitynorth vy vely velocityy yvel yvelocity vrsry"},
    [CSV_VZ] = {"vz", UAVS_CSV_SPEED,
                "vu vup velup velocityup -vd -vdown -veld -veldown -velocitydown vz velz "
                "velocityz zvel zvelocity vrsrz"},
    [CSV_QW] = {"qw", UAVS_CSV_PLAIN, "qw quatw quaternionw orientationw qrsw"},
    [CSV_QX] = {"qx", UAVS_CSV_PLAIN, "qx quatx quaternionx orientationx qrsx"},
    [CSV_QY] = {"qy", UAVS_CSV_PLAIN, "qy quaty quaterniony orientationy qrsy"},
    [CSV_QZ] = {"qz", UAVS_CSV_PLAIN, "qz quatz quaternionz orientationz qrsz"},
    [CSV_ROLL] = {"roll", UAVS_CSV_ANGLE, "roll"},
    [CSV_PITCH] = {"pitch", UAVS_CSV_ANGLE, "pitch"},
    [CSV_YAW] = {"yaw", UAVS_CSV_ANGLE, "yaw heading compassheading"},
    [CSV_BATTERY] = {"battery", UAVS_CSV_SHARE,
                     "battery batteryremaining batterylevel batt soc stateofcharge"},
    [CSV_VOLTAGE] = {"voltage", UAVS_CSV_VOLTS,
                     "voltage batteryvoltage voltagebattery vbat vbatt volt batteryv:v"},
    [CSV_CURRENT] = {"current", UAVS_CSV_AMPS, "current batterycurrent currentbattery curr"},
    [CSV_ARMED] = {"armed", UAVS_CSV_PLAIN, "armed ismotorson"},
    [CSV_TARGET_LON] = {"target_lon", UAVS_CSV_ANGLE, "targetlon setpointlon"},
    [CSV_TARGET_LAT] = {"target_lat", UAVS_CSV_ANGLE, "targetlat setpointlat"},
    [CSV_TARGET_ALT] = {"target_alt", UAVS_CSV_LENGTH, "targetalt setpointalt"},
    [CSV_TARGET_X] = {"target_x", UAVS_CSV_LENGTH, "targetx setpointx xsp xdes xref"},
    [CSV_TARGET_Y] = {"target_y", UAVS_CSV_LENGTH, "targety setpointy ysp ydes yref"},
    [CSV_TARGET_Z] = {"target_z", UAVS_CSV_LENGTH, "targetz setpointz zsp zdes zref"},
    [CSV_TARGET_VX] = {"target_vx", UAVS_CSV_SPEED, "targetvx setpointvx vxsp vxdes vxref"},
    [CSV_TARGET_VY] = {"target_vy", UAVS_CSV_SPEED, "targetvy setpointvy vysp vydes vyref"},
    [CSV_TARGET_VZ] = {"target_vz", UAVS_CSV_SPEED, "targetvz setpointvz vzsp vzdes vzref"},
    [CSV_HOME_LON] = {"home_lon", UAVS_CSV_ANGLE, "homelon homelongitude"},
    [CSV_HOME_LAT] = {"home_lat", UAVS_CSV_ANGLE, "homelat homelatitude"},
    [CSV_HOME_ALT] = {"home_alt", UAVS_CSV_LENGTH, "homealt homealtitude"},
    [CSV_HOME_X] = {"home_x", UAVS_CSV_LENGTH, "homex"},
    [CSV_HOME_Y] = {"home_y", UAVS_CSV_LENGTH, "homey"},
    [CSV_HOME_Z] = {"home_z", UAVS_CSV_LENGTH, "homez"},
    [CSV_UTC] = {"utc", UAVS_CSV_TEXT, "utc datetimeutc timeutc timestamputc utctime"},
    [CSV_MODE] = {"mode", UAVS_CSV_TEXT, "mode flightmode flycstate"},
    [CSV_MESSAGE] = {"message", UAVS_CSV_TEXT, "message appwarning"},
    [CSV_PRODUCT] = {"product", UAVS_CSV_TEXT, "product planename"},
    [CSV_CAPACITY] = {"capacity", UAVS_CSV_PLAIN, "capacitymah centerbatteryfullcapacity"},
    [CSV_RUN] = {"run", UAVS_CSV_TEXT, "run"},
};

/* DJI's velocities are north, east and down, which the positions in its logs bear out. */
static const struct uavs_csv_dialect dialects[] = {
    {
        "Airdata",
        "xspeed yspeed zspeed compassheading",
        {[CSV_ALT] = "heightabovetakeoff ascent altitude",
         [CSV_VX] = "yspeed",
         [CSV_VY] = "xspeed",
         [CSV_VZ] = "-zspeed"},
        .ragged = true,
    },
    {
        "Litchi",
        "velocityx velocityy velocityz isflying homelatitude",
        {[CSV_VX] = "velocityy",
         [CSV_VY] = "velocityx",
         [CSV_VZ] = "-velocityz",
         [CSV_BATTERY] = "remainpowerpercent:percent",
         [CSV_CURRENT] = "-currentcurrent:ma"},
        .ragged = true,
    },
    {"CSV", "ts vehicle xm ym zm vxmps", {[CSV_BATTERY] = "battery:share"}, .ours = true},
    {"TUM", "tx ty tz qw", .sensor_pose = true},
    {"EuRoC", "prsrx prsry qrsw", .sensor_pose = true},
    {"CSV", .signature = ""},
};

static struct uavs_csv_key key_of(const char *header)
{
    return uavs_csv_key(header, strlen(header));
}

/* Without what follows the first word in brackets: "alt (ft MSL)" is "alt (ft". */
static struct uavs_csv_key short_key_of(const char *header)
{
    size_t length = strcspn(header, "([");
    return uavs_csv_key(header, length + strcspn(header + length, " ,"));
}

const struct uavs_csv_unit *uavs_csv_header_unit(const char *header, enum uavs_csv_measure measure)
{
    const struct uavs_csv_unit *unit = NULL;
    for (const char *at = header; !unit && (at = strpbrk(at, "([_ /")); at++) {
        unit = uavs_csv_unit(measure, key_of(at).text);
        unit = unit ? unit : uavs_csv_unit(measure, short_key_of(at).text);
    }
    return unit;
}

static bool has_signature(const struct uavs_csv_key *keys, size_t count, const char *signature)
{
    for (struct uavs_words words = {.rest = signature}; uavs_words_next(&words);) {
        size_t i = 0;
        while (i < count && strncmp(keys[i].text, words.word, words.length) != 0) {
            i++;
        }
        if (i == count) {
            return false;
        }
    }
    return true;
}

/* Also without what loggers put before a name, as in "GPS.Lat" and "field.pose.position.x". */
static struct uavs_csv_key loose_key_of(const char *header)
{
    static const char prefixes[] = "field pose pose gps osd";
    struct uavs_csv_key key = short_key_of(header);
    const char *rest = key.text;
    for (struct uavs_words words = {.rest = prefixes}; uavs_words_next(&words);) {
        rest += strncmp(rest, words.word, words.length) == 0 ? words.length : 0;
    }
    return key_of(rest);
}

static bool is_taken(const struct uavs_csv_layout *layout, size_t column)
{
    for (int field = 0; field < CSV_FIELDS; field++) {
        if (layout->fields[field].present && layout->fields[field].column == column) {
            return true;
        }
    }
    return false;
}

/* Whether a header's key is the one that `wanted` gives, alone or before a unit. */
static bool matches(const struct uavs_words *wanted, const char *key, enum uavs_csv_measure measure,
                    struct uavs_csv_binding *binding)
{
    binding->negated = *wanted->word == '-';
    const char *name = wanted->word + binding->negated;
    size_t length = strcspn(name, ": ");
    if (strncmp(key, name, length) != 0) {
        return false;
    }
    const char *rest = key + length;
    struct uavs_csv_key implied = uavs_csv_key(name + length, strcspn(name + length, " "));
    binding->unit = uavs_csv_unit(measure, *rest ? rest : implied.text);
    return !*rest || binding->unit;
}

static void bind_field(struct uavs_csv_layout *layout, const struct uavs_csv_key *keys, int field)
{
    const struct uavs_csv_meaning *meaning = &uavs_csv_meanings[field];
    const char *own = layout->dialect->keys[field];
    for (struct uavs_words words = {.rest = own ? own : meaning->keys}; uavs_words_next(&words);) {
        for (size_t i = 0; i < layout->ncolumns; i++) {
            struct uavs_csv_binding binding = {.present = true, .column = i};
            if (matches(&words, keys[i].text, meaning->measure, &binding) && !is_taken(layout, i)) {
                layout->fields[field] = binding;
                return;
            }
        }
    }
}

static void bind_fields(struct uavs_csv_layout *layout, const struct uavs_csv_key *keys)
{
    for (int field = 0; field < CSV_FIELDS; field++) {
        if (!layout->fields[field].present && !layout->fields[field].mapped) {
            bind_field(layout, keys, field);
        }
    }
}

/* Keeps one kind of position: the one that is mapped, or else the one on Earth. */
static void choose_position(struct uavs_csv_binding *fields)
{
    bool on_earth = fields[CSV_LAT].present && fields[CSV_LON].present &&
                    !(fields[CSV_X].present && fields[CSV_X].mapped && !fields[CSV_LAT].mapped);
    if (!on_earth && !(fields[CSV_X].present && fields[CSV_Y].present)) {
        return;
    }
    struct uavs_csv_binding *kept = &fields[on_earth ? CSV_LON : CSV_X];
    struct uavs_csv_binding *other = &fields[on_earth ? CSV_X : CSV_LON];
    if (!kept[2].mapped && other[2].present && (!kept[2].present || other[2].mapped)) {
        kept[2] = other[2];
    }
    memset(other, 0, 3 * sizeof *other);
}

bool uavs_csv_bind(struct uavs_csv_layout *layout)
{
    struct uavs_csv_key *keys = uavs_arena_alloc(&layout->arena, layout->ncolumns, sizeof *keys);
    if (!keys) {
        return false;
    }
    for (size_t i = 0; i < layout->ncolumns; i++) {
        keys[i] = key_of(layout->headers[i]);
    }
    layout->dialect = dialects;
    while (!has_signature(keys, layout->ncolumns, layout->dialect->signature)) {
        layout->dialect++;
    }
    bind_fields(layout, keys);
    for (size_t i = 0; i < layout->ncolumns; i++) {
        keys[i] = loose_key_of(layout->headers[i]);
    }
    bind_fields(layout, keys);
    choose_position(layout->fields);
    return true;
}
