#include "telemetry/mavlink.h"

#include "base/memory.h"
#include "telemetry/bytes.h"

enum {
    HEADER_1_BYTES = 6,
    HEADER_2_BYTES = 10,
    CHECKSUM_BYTES = 2,
    SIGNATURE_BYTES = 13,
    SIGNED_FLAG = 0x01,
};

/* CRC_EXTRA by message id, for the common and ardupilotmega dialects (MAVLINK_MESSAGE_CRCS in
 * mavlink/c_library_v2). A 0 stands for an unknown message. */
static const uint8_t crc_extras[] = {
    [0] = 50,    [1] = 124,   [2] = 137,   [4] = 237,   [5] = 217,   [6] = 104,   [7] = 119,
    [8] = 117,   [11] = 89,   [20] = 214,  [21] = 159,  [22] = 220,  [23] = 168,  [24] = 24,
    [25] = 23,   [26] = 170,  [27] = 144,  [28] = 67,   [29] = 115,  [30] = 39,   [31] = 246,
    [32] = 185,  [33] = 104,  [34] = 237,  [35] = 244,  [36] = 222,  [37] = 212,  [38] = 9,
    [39] = 254,  [40] = 230,  [41] = 28,   [42] = 28,   [43] = 132,  [44] = 221,  [45] = 232,
    [46] = 11,   [47] = 153,  [48] = 41,   [49] = 39,   [50] = 78,   [51] = 196,  [54] = 15,
    [55] = 3,    [61] = 167,  [62] = 183,  [63] = 119,  [64] = 191,  [65] = 118,  [66] = 148,
    [67] = 21,   [69] = 243,  [70] = 124,  [73] = 38,   [74] = 20,   [75] = 158,  [76] = 152,
    [77] = 143,  [80] = 14,   [81] = 106,  [82] = 49,   [83] = 22,   [84] = 143,  [85] = 140,
    [86] = 5,    [87] = 150,  [89] = 231,  [90] = 183,  [91] = 63,   [92] = 54,   [93] = 47,
    [100] = 175, [101] = 102, [102] = 158, [103] = 208, [104] = 56,  [105] = 93,  [106] = 138,
    [107] = 108, [108] = 32,  [109] = 185, [110] = 84,  [111] = 34,  [112] = 174, [113] = 124,
    [114] = 237, [115] = 4,   [116] = 76,  [117] = 128, [118] = 56,  [119] = 116, [120] = 134,
    [121] = 237, [122] = 203, [123] = 250, [124] = 87,  [125] = 203, [126] = 220, [127] = 25,
    [128] = 226, [129] = 46,  [130] = 29,  [131] = 223, [132] = 85,  [133] = 6,   [134] = 229,
    [135] = 203, [136] = 1,   [137] = 195, [138] = 109, [139] = 168, [140] = 181, [141] = 47,
    [142] = 72,  [143] = 131, [144] = 127, [146] = 103, [147] = 154, [148] = 178, [149] = 200,
    [150] = 134, [151] = 219, [152] = 208, [153] = 188, [154] = 84,  [155] = 22,  [156] = 19,
    [157] = 21,  [158] = 134, [160] = 78,  [161] = 68,  [162] = 189, [163] = 127, [164] = 154,
    [165] = 21,  [166] = 21,  [167] = 144, [168] = 1,   [169] = 234, [170] = 73,  [171] = 181,
    [172] = 22,  [173] = 83,  [174] = 167, [175] = 138, [176] = 234, [177] = 240, [178] = 47,
    [179] = 189, [180] = 52,  [181] = 174, [182] = 229, [183] = 85,  [184] = 159, [185] = 186,
    [186] = 72,  [191] = 92,  [192] = 36,  [193] = 71,  [194] = 98,  [195] = 120, [200] = 134,
    [201] = 205, [214] = 69,  [215] = 101, [216] = 50,  [217] = 202, [218] = 17,  [219] = 162,
    [225] = 208, [226] = 207, [230] = 163, [231] = 105, [232] = 151, [233] = 35,  [234] = 150,
    [235] = 179, [241] = 90,  [242] = 104, [243] = 85,  [244] = 95,  [245] = 130, [246] = 184,
    [247] = 81,  [248] = 8,   [249] = 204, [250] = 49,  [251] = 170, [252] = 44,  [253] = 83,
    [254] = 46,  [256] = 71,  [257] = 131, [258] = 187, [259] = 92,  [260] = 146, [261] = 179,
    [262] = 12,  [263] = 133, [264] = 49,  [265] = 26,  [266] = 193, [267] = 35,  [268] = 14,
    [269] = 109, [270] = 59,  [271] = 22,  [275] = 126, [276] = 18,  [277] = 62,  [280] = 70,
    [281] = 48,  [282] = 123, [283] = 74,  [284] = 99,  [285] = 137, [286] = 210, [287] = 1,
    [288] = 20,  [290] = 251, [291] = 10,  [295] = 234, [296] = 158, [299] = 19,  [300] = 217,
    [301] = 243, [310] = 28,  [311] = 95,  [320] = 243, [321] = 88,  [322] = 243, [323] = 78,
    [324] = 132, [330] = 23,  [331] = 91,  [332] = 236, [333] = 231, [334] = 72,  [335] = 225,
    [336] = 245, [339] = 199, [340] = 99,  [345] = 209, [350] = 232, [360] = 11,  [361] = 93,
    [370] = 75,  [371] = 10,  [372] = 26,  [373] = 117, [375] = 251, [376] = 199, [380] = 232,
    [385] = 147, [386] = 132, [387] = 4,   [388] = 8,   [390] = 156, [395] = 0,   [396] = 50,
    [397] = 182, [400] = 110, [401] = 183, [410] = 160, [411] = 106, [412] = 33,  [413] = 77,
    [435] = 134, [436] = 193, [437] = 30,  [440] = 66,
};

static uint8_t crc_extra(uint32_t id)
{
    return id < UAVS_COUNT(crc_extras) ? crc_extras[id] : 0;
}

/* CRC-16/MCRF4XX of the low `count` bytes of a word, from 1 to 8. Reflected, the polynomial is 1 +
 * p, with p = x^4 + x^11 + x^16. To divide 64 bits by that is to multiply them by (1 + p)(1 +
 * p^2)(1 + p^4)(1 + p^8), and the remainder follows from the quotient's last bits. */
static inline uint16_t crc_add(uint16_t crc, uint64_t word, size_t count)
{
    uint64_t quotient = word ^ crc;
    quotient ^= quotient << 4 ^ quotient << 11 ^ quotient << 16;
    quotient ^= quotient << 8 ^ quotient << 22 ^ quotient << 32;
    quotient ^= quotient << 16 ^ quotient << 44;
    quotient ^= quotient << 32;
    quotient <<= 64 - 8 * count;
    uint64_t untouched = count == 1 ? crc >> 8 : 0;
    return (uint16_t)(untouched ^ quotient >> 48 ^ quotient >> 53 ^ quotient >> 60);
}

/* Of a frame's first `size` bytes but the start byte, and then of `extra`. At least 8 bytes of the
 * frame can be read, as its checksum has room after them. */
static uint16_t checksum(const uint8_t *frame, size_t size, uint8_t extra)
{
    uint16_t crc = UINT16_MAX;
    size_t at = 1;
    for (; at + 8 <= size; at += 8) {
        crc = crc_add(crc, uavs_u64_at(frame + at), 8);
    }
    size_t left = size - at, from = size < 8 ? 0 : size - 8;
    uint64_t rest = left ? uavs_u64_at(frame + from) >> 8 * (at - from) : 0;
    rest &= ~(UINT64_MAX << 8 * left);
    return crc_add(crc, rest | (uint64_t)extra << 8 * left, left + 1);
}

enum uavs_mavlink_verdict uavs_mavlink_decode(const uint8_t *bytes, size_t size,
                                              struct uavs_mavlink_frame *frame, size_t *frame_size)
{
    if (size > 0 && bytes[0] != UAVS_MAVLINK_1_START && bytes[0] != UAVS_MAVLINK_2_START) {
        return UAVS_MAVLINK_NO_FRAME;
    }
    if (size < HEADER_1_BYTES + CHECKSUM_BYTES) {
        return UAVS_MAVLINK_SHORT;
    }
    bool second = bytes[0] == UAVS_MAVLINK_2_START;
    uint8_t incompatible = second ? bytes[2] : 0;
    if (incompatible & ~SIGNED_FLAG) {
        return UAVS_MAVLINK_NO_FRAME;
    }
    size_t header = second ? HEADER_2_BYTES : HEADER_1_BYTES;
    size_t checked = header + bytes[1];
    *frame_size = checked + CHECKSUM_BYTES + (incompatible ? SIGNATURE_BYTES : 0);
    if (size < *frame_size) {
        return UAVS_MAVLINK_SHORT;
    }

    const uint8_t *address = bytes + (second ? 4 : 2); /* after the length and any flags */
    frame->version = second ? 2 : 1;
    frame->length = bytes[1];
    frame->sequence = address[0];
    frame->system = address[1];
    frame->component = address[2];
    frame->id = address[3] | (second ? (uint32_t)uavs_u16_at(address + 4) << 8 : 0);
    frame->checksum = uavs_u16_at(bytes + checked);
    uint8_t extra = crc_extra(frame->id);
    if (extra == 0) {
        return UAVS_MAVLINK_UNKNOWN;
    }
    if (checksum(bytes, checked, extra) != frame->checksum) {
        return UAVS_MAVLINK_CORRUPT;
    }
    /* gcc makes `rep stos` of a memset here, which is slow to start. */
    explicit_bzero(frame->payload, sizeof frame->payload);
    memmove(frame->payload, bytes + header, frame->length);
    return UAVS_MAVLINK_GOOD;
}

size_t uavs_mavlink_encode(const struct uavs_mavlink_frame *frame,
                           uint8_t bytes[UAVS_MAVLINK_MAX_FRAME])
{
    bool second = frame->version == 2;
    uint8_t extra = crc_extra(frame->id);
    size_t length = frame->length;
    if (extra == 0 || length > UAVS_MAVLINK_MAX_PAYLOAD || (!second && frame->id > UINT8_MAX)) {
        return 0;
    }
    while (second && length > 1 && frame->payload[length - 1] == 0) {
        length--;
    }

    size_t size = 0;
    bytes[size++] = second ? UAVS_MAVLINK_2_START : UAVS_MAVLINK_1_START;
    bytes[size++] = (uint8_t)length;
    if (second) {
        bytes[size++] = 0; /* incompatible flags */
        bytes[size++] = 0; /* compatible flags */
    }
    bytes[size++] = frame->sequence;
    bytes[size++] = frame->system;
    bytes[size++] = frame->component;
    bytes[size++] = (uint8_t)frame->id;
    if (second) {
        uavs_put_u16(bytes + size, (uint16_t)(frame->id >> 8));
        size += sizeof(uint16_t);
    }
    memcpy(bytes + size, frame->payload, length);
    size += length;
    uavs_put_u16(bytes + size, checksum(bytes, size, extra));
    return size + CHECKSUM_BYTES;
}

bool uavs_mavlink_is_signed(const uint8_t *bytes)
{
    return bytes[0] == UAVS_MAVLINK_2_START && bytes[2] & SIGNED_FLAG;
}

size_t uavs_mavlink_flag_signed(uint8_t bytes[UAVS_MAVLINK_MAX_FRAME])
{
    enum { ID_AT = 7, ID_MASK = 0xFFFFFF };
    size_t checked = HEADER_2_BYTES + (size_t)bytes[1];
    bytes[2] |= SIGNED_FLAG;
    uint8_t extra = crc_extra(uavs_u32_at(bytes + ID_AT) & ID_MASK);
    uavs_put_u16(bytes + checked, checksum(bytes, checked, extra));
    return checked + CHECKSUM_BYTES;
}

uint64_t uavs_tlog_stamp_us(const uint8_t bytes[UAVS_TLOG_STAMP_BYTES])
{
    return __builtin_bswap64(uavs_u64_at(bytes));
}

void uavs_tlog_put_stamp(uint8_t bytes[UAVS_TLOG_STAMP_BYTES], uint64_t unix_us)
{
    uavs_put_u64(bytes, __builtin_bswap64(unix_us));
}
