/* Core cycles in user mode, through Linux perf events. */
#include <stddef.h>

#include "counter.h"

#ifdef __linux__

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Tests replace these, to run the code where there is no PMU. */
#ifndef PERF_EVENT_TYPE
#define PERF_EVENT_TYPE PERF_TYPE_HARDWARE
#define PERF_EVENT_CONFIG PERF_COUNT_HW_CPU_CYCLES
#endif

#if !defined(READ_PMC) && (defined(__x86_64__) || defined(__i386__))
#define READ_PMC read_pmc
static uint64_t read_pmc(uint32_t index) {
    uint32_t low = 0;
    uint32_t high = 0;
    __asm__ volatile("lfence; rdpmc; lfence" : "=a"(low), "=d"(high) : "c"(index) : "memory");
    return (uint64_t)high << 32 | low;
}
#endif

typedef struct {
    uint64_t value, time_enabled, time_running;
} reading;

static int event = -1;
static int read_failed;
static const volatile struct perf_event_mmap_page *page;

static const pqc_obstacle *explain(int error) {
    static const pqc_obstacle FORBIDDEN = {
        "perf events are not permitted",
        "run 'sudo sysctl kernel.perf_event_paranoid=2'; a container also needs CAP_PERFMON"};
    static const pqc_obstacle NO_KERNEL = {"this kernel or emulator has no perf events",
                                           "boot a kernel built with CONFIG_PERF_EVENTS"};
    static const pqc_obstacle NO_PMU = {
        "the kernel sees no cycle counter (PMU), as in most virtual machines",
        "measure on bare metal, or turn on the hypervisor's virtual PMU"};
    static const pqc_obstacle REFUSED = {"perf_event_open refused the cycle event",
                                         "see what 'perf stat -e cycles:u true' says"};
    if (error == EACCES || error == EPERM) {
        return &FORBIDDEN;
    }
    if (error == ENOENT || error == ENODEV || error == EOPNOTSUPP) {
        return &NO_PMU;
    }
    return error == ENOSYS ? &NO_KERNEL : &REFUSED;
}

/* On a hybrid CPU the plain cycle event belongs to the performance cores, which is where the
 * runner pins. Anywhere else it does not run, and the audit says so. */
static const pqc_obstacle *perf_open(void) {
    struct perf_event_attr attributes = {
        .type = PERF_EVENT_TYPE,
        .size = sizeof attributes,
        .config = PERF_EVENT_CONFIG,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .pinned = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    event = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (event < 0) {
        return explain(errno);
    }
    void *mapped = mmap(NULL, (size_t)sysconf(_SC_PAGESIZE), PROT_READ, MAP_SHARED, event, 0);
    page = mapped == MAP_FAILED ? NULL : mapped;
    return NULL;
}

static reading read_by_syscall(void) {
    reading now = {0, 0, 0};
    read_failed |= read(event, &now, sizeof now) != (ssize_t)sizeof now;
    return now;
}

/* The protocol is in linux/perf_event.h, above `struct perf_event_mmap_page`. */
static uint64_t perf_read(void) {
#ifdef READ_PMC
    while (page != NULL) {
        uint32_t sequence = page->lock;
        uint32_t index = page->index;
        if (!page->cap_user_rdpmc || index == 0) {
            break;
        }
        unsigned unused_bits = 64U - page->pmc_width;
        uint64_t offset = (uint64_t)page->offset;
        int64_t count = (int64_t)(READ_PMC(index - 1) << unused_bits) >> unused_bits;
        if (page->lock == sequence) {
            return offset + (uint64_t)count;
        }
    }
#endif
    return read_by_syscall().value;
}

static const pqc_obstacle *perf_audit(void) {
    static const pqc_obstacle SHARED = {
        "the cycle event did not count all the time",
        "stop other users of perf, set kernel.nmi_watchdog=0, and stay on a performance core"};
    reading now = read_by_syscall();
    return read_failed || now.time_running != now.time_enabled ? &SHARED : NULL;
}

#else

static const pqc_obstacle *perf_open(void) {
    static const pqc_obstacle NOT_LINUX = {"perf events need Linux", "use another counter"};
    return &NOT_LINUX;
}

#define perf_read NULL
#define perf_audit NULL

#endif

const pqc_counter pqc_counter_perf = {"perf", "cycles", 10, perf_open, perf_read, perf_audit};
