/* Little-endian numbers at any alignment. The caller has checked that the bytes are there. */
#ifndef UAVS_TELEMETRY_BYTES_H
#define UAVS_TELEMETRY_BYTES_H

#include <stdint.h>
#include <string.h>

static inline uint16_t uavs_u16_at(const uint8_t *at)
{
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t uavs_u32_at(const uint8_t *at)
{
    return uavs_u16_at(at) | (uint32_t)uavs_u16_at(at + 2) << 16;
}

static inline uint64_t uavs_u64_at(const uint8_t *at)
{
    return uavs_u32_at(at) | (uint64_t)uavs_u32_at(at + 4) << 32;
}

static inline int16_t uavs_i16_at(const uint8_t *at)
{
    return (int16_t)uavs_u16_at(at);
}

static inline int32_t uavs_i32_at(const uint8_t *at)
{
    return (int32_t)uavs_u32_at(at);
}

static inline double uavs_f32_at(const uint8_t *at)
{
    uint32_t bits = uavs_u32_at(at);
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline double uavs_f64_at(const uint8_t *at)
{
    uint64_t bits = uavs_u64_at(at);
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline void uavs_put_u16(uint8_t *at, uint16_t number)
{
    at[0] = (uint8_t)number;
    at[1] = (uint8_t)(number >> 8);
}

static inline void uavs_put_u32(uint8_t *at, uint32_t number)
{
    uavs_put_u16(at, (uint16_t)number);
    uavs_put_u16(at + 2, (uint16_t)(number >> 16));
}

static inline void uavs_put_u64(uint8_t *at, uint64_t number)
{
    uavs_put_u32(at, (uint32_t)number);
    uavs_put_u32(at + 4, (uint32_t)(number >> 32));
}

static inline void uavs_put_f32(uint8_t *at, float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    uavs_put_u32(at, bits);
}

#endif
