// A double estimate of the number nearly always settles which float is nearest. Only when it falls beside
// the midpoint of two floats is that midpoint written out in decimal and compared with the text.
#include "io/input/number.h"

#include <math.h>
#include <string.h>

// The estimate's relative error is under this: five roundings of 2^-53, and digits dropped after the 18th.
#define ESTIMATE_ERROR 0x1p-49

#define FULL_SIGNIFICAND UINT64_C(100000000000000000) // takes no more digits
#define HUGE_EXPONENT INT64_C(10000000000)            // more than any file's digits can make up for

enum {
    EXACT_POWER = 22,      // 10^22 is the last power of ten that a double holds exactly
    VANISHING_POWER = 70,  // beyond 10^-70 or 10^70 any significand is out of the range of floats
    MIDPOINT_DIGITS = 120, // a midpoint is at most 2^25 * 5^150 over a power of ten: 113 digits
};

// About significand * 10^exponent.
typedef struct {
    Span digits; // all of them, with the point
    uint64_t significand;
    int64_t exponent;
} Decimal;

// ---- Text

static const uint8_t *skip_sign(const uint8_t *at, const uint8_t *end, bool *negative) {
    *negative = at < end && *at == '-';
    return at < end && (*at == '-' || *at == '+') ? at + 1 : at;
}

// Each digit lowers the exponent by `place`: 0 before the point and 1 after it.
static const uint8_t *read_digits(const uint8_t *at, const uint8_t *end, int place, Decimal *decimal) {
    for (; at < end && is_digit(*at); at++) {
        if (decimal->significand < FULL_SIGNIFICAND)
            decimal->significand = decimal->significand * 10 + (uint64_t)(*at - '0');
        else
            decimal->exponent++;
        decimal->exponent -= place;
    }
    return at;
}

// An "e" with no digits is no part of the number.
static const uint8_t *read_exponent(const uint8_t *start, const uint8_t *end, Decimal *decimal) {
    if (start == end || (*start != 'e' && *start != 'E')) return start;
    bool negative;
    const uint8_t *at = skip_sign(start + 1, end, &negative);
    if (at == end || !is_digit(*at)) return start;
    int64_t exponent = 0;
    for (; at < end && is_digit(*at); at++)
        if (exponent < HUGE_EXPONENT) exponent = exponent * 10 + (*at - '0');
    decimal->exponent += negative ? -exponent : exponent;
    return at;
}

// ---- Rounding

static double estimate(const Decimal *decimal) {
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int64_t exponent = decimal->exponent;
    if (decimal->significand == 0 || exponent < -VANISHING_POWER) return 0;
    if (exponent > VANISHING_POWER) return (double)INFINITY;
    double value = (double)(int64_t)decimal->significand;
    for (; exponent > EXACT_POWER; exponent -= EXACT_POWER) value *= powers[EXACT_POWER];
    for (; exponent < -EXACT_POWER; exponent += EXACT_POWER) value /= powers[EXACT_POWER];
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

// Writes the significant digits of the midpoint above a float, lowest first, and returns their count. The
// midpoint is odd * 2^power, which for a negative power has the digits of odd * 5^-power.
static int midpoint_digits(uint32_t float_bits, uint8_t digits[MIDPOINT_DIGITS]) {
    const uint32_t scale = float_bits >> 23, fraction = float_bits & 0x7FFFFF;
    const int power = (int)max_u32(scale, 1) - 151;
    int count = 0;
    for (uint32_t odd = 2 * (scale ? fraction | 0x800000 : fraction) + 1; odd; odd /= 10)
        digits[count++] = (uint8_t)(odd % 10);
    for (int times = power < 0 ? -power : power; times > 0; times--) {
        int carry = 0;
        for (int i = 0; i < count; i++, carry /= 10) {
            carry += digits[i] * (power < 0 ? 5 : 2);
            digits[i] = (uint8_t)(carry % 10);
        }
        if (carry) digits[count++] = (uint8_t)carry;
    }
    return count;
}

// The sign of text - midpoint. No midpoint is nearer than 1 part in 10^10 to a power of ten, so the first
// significant digits of the two have the same place.
static int compare_with_midpoint(Span text, uint32_t float_bits) {
    uint8_t digits[MIDPOINT_DIGITS];
    int left = midpoint_digits(float_bits, digits);
    const uint8_t *at = text.begin;
    while (*at == '0' || *at == '.') at++;
    for (; at < text.end; at++) {
        if (*at == '.') continue;
        const int difference = *at - '0' - (left ? digits[--left] : 0);
        if (difference) return difference;
    }
    while (left)
        if (digits[--left]) return -1;
    return 0;
}

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static float nearest_float(const Decimal *decimal) {
    const double value = estimate(decimal);
    if (value > LARGEST_NUMBER * (1 + ESTIMATE_ERROR)) return INFINITY;
    const float rounded = (float)value;
    uint32_t below;
    memcpy(&below, &rounded, sizeof below);
    below -= (double)rounded > value;
    const double midpoint = ((double)float_of(below) + (double)float_of(below + 1)) / 2;
    if (fabs(value - midpoint) > ESTIMATE_ERROR * value) return rounded;
    const int side = compare_with_midpoint(decimal->digits, below);
    return float_of(below + (side == 0 ? below % 2 : side > 0));
}

// ---- Numbers

FORCE_INLINE const uint8_t *read_decimal(Span text, Decimal *decimal, bool *negative) {
    *decimal = (Decimal){.digits.begin = skip_sign(text.begin, text.end, negative)};
    const uint8_t *at = read_digits(decimal->digits.begin, text.end, 0, decimal);
    const bool has_point = at < text.end && *at == '.';
    if (has_point) at = read_digits(at + 1, text.end, 1, decimal);
    decimal->digits.end = at;
    return span_size(decimal->digits) == has_point ? NULL : read_exponent(at, text.end, decimal);
}

const uint8_t *cn_read_float(Span text, float *value) {
    bool negative;
    Decimal decimal;
    const uint8_t *end = read_decimal(text, &decimal, &negative);
    const float size = nearest_float(&decimal);
    *value = negative ? -size : size;
    return end;
}

const uint8_t *cn_read_double(Span text, double *value) {
    bool negative;
    Decimal decimal;
    const uint8_t *end = read_decimal(text, &decimal, &negative);
    const double size = estimate(&decimal);
    *value = negative ? -size : size;
    return end;
}

const char *cn_number_fault(Span word, const uint8_t *end) {
    if (end == word.end) return "is too large: the limit is 1e38";
    return end && *end == ',' ? "has a comma; numbers take a decimal point, and spaces between them"
                              : "is not a finite number";
}
