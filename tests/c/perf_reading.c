/* The perf counter without a PMU: its page protocol against a stand-in register, and its system
 * calls against a software event. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t stand_in_register(uint32_t index);

#define READ_PMC stand_in_register
#define PERF_EVENT_TYPE PERF_TYPE_SOFTWARE
#define PERF_EVENT_CONFIG PERF_COUNT_SW_TASK_CLOCK
#include "perf.c" /* NOLINT(bugprone-suspicious-include) */

static struct perf_event_mmap_page stand_in = {.index = 4, .offset = 1000, .pmc_width = 48};
static int reads;

/* During the first read the kernel moves the count from the register into the offset. */
static uint64_t stand_in_register(uint32_t index) {
    if (reads++ == 0) {
        stand_in.lock += 2;
        stand_in.offset = 5000;
    }
    return index == 3 ? ((uint64_t)1 << 48) - 25 : 0;
}

int main(void) {
    stand_in.cap_user_rdpmc = 1;
    page = &stand_in;
    printf("page %llu\n", (unsigned long long)perf_read());
    printf("%s\n%s\n", explain(EACCES)->fix, explain(ENOENT)->why);

    const pqc_obstacle *obstacle = perf_open();
    if (obstacle != NULL) {
        printf("no software event: %s\n", obstacle->why);
        return 0;
    }
    uint64_t start = perf_read();
    int tries = 0;
    while (perf_read() - start < 1000000 && ++tries < 10000000) {
    }
    printf("advances %d\naudit %d\n", tries < 10000000, perf_audit() == NULL);
    close(event);
    printf("audit after loss %d\n", perf_audit() == NULL);
    return 0;
}
