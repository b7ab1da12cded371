/* `solver LOGN Q RESULTANT_BITS FILE` reads pairs f, g as bytes, and prints a status, F and G. */
#include <stdio.h>
#include <stdlib.h>

#include "ntru.h"

int main(int argc, char **argv) {
    if (argc != 5) {
        return 2;
    }
    ntru_params params = {(unsigned)strtoul(argv[1], NULL, 10), (int32_t)strtol(argv[2], NULL, 10),
                          (unsigned)strtoul(argv[3], NULL, 10)};
    size_t n = (size_t)1 << params.logn;
    FILE *input = fopen(argv[4], "rb");
    void *scratch = aligned_alloc(64, NTRU_SCRATCH_BYTES(params.logn));
    int8_t fg[2048];
    int8_t solution[2048] = {0};
    while (input != NULL && fread(fg, 2, n, input) == n) {
        printf("%d", ntru_solve(solution, solution + n, fg, fg + n, &params, scratch));
        for (size_t i = 0; i < 2 * n; i++) {
            printf(" %d", solution[i]);
        }
        printf("\n");
    }
    free(scratch);
    return input == NULL || fclose(input) != 0;
}
