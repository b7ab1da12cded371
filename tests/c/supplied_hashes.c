/* Prints each function of the supplied fips202.h on the bytes 0, 1, 2 and so on. */
#include <stdio.h>

#include "fips202.h"

static uint8_t input[400];
static uint8_t output[400];

static void show(size_t len) {
    for (size_t i = 0; i < len; i++) {
        printf("%02x", output[i]);
    }
    printf("\n");
}

int main(void) {
    shake128ctx blocks;
    for (size_t i = 0; i < sizeof input; i++) {
        input[i] = (uint8_t)i;
    }
    for (size_t len = 0; len <= sizeof input; len++) {
        shake128_absorb(&blocks, input, len);
        shake128_squeezeblocks(output, 2, &blocks);
        show(336);
        shake256(output, 300, input, len);
        show(300);
        sha3_256(output, input, len);
        show(32);
        sha3_384(output, input, len);
        show(48);
        sha3_512(output, input, len);
        show(64);
    }
    return 0;
}
