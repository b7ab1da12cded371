// The harness's workloads under Google Benchmark, as a cross-check of sampler.c.
//
// The library decides iterations, repetitions and their order, and does the averaging. Each
// repetition also carries the counter's reading and the noise probes as user counters.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <sstream>
#include <string>
#include <vector>

extern "C" {
#include "commands.h"
#include "platform.h"
#include "probe.h"
}

namespace {

using Clock = std::chrono::steady_clock;

constexpr int MAX_WARM_UPS = 16;
constexpr double WARM_UP_SECONDS = 100e-6;

struct Reading {
    double counts, seconds;
};

__attribute__((noinline)) Reading time_calls(const pqc_counter *counter, void (*run)(void *),
                                             const workload *w) {
    benchmark::DoNotOptimize(run);
    const auto began = Clock::now();
    const uint64_t start = counter->read();
    for (size_t slot = 0; slot < w->slots; slot++) {
        run(w->arguments[slot]);
    }
    const auto counts = static_cast<double>(counter->read() - start);
    return {counts, std::chrono::duration<double>(Clock::now() - began).count()};
}

Reading time_nothing(const pqc_counter *counter, const workload *w) {
    std::array<Reading, 5> trials{};
    for (Reading &trial : trials) {
        trial = time_calls(counter, [](void *) {}, w);
    }
    std::sort(trials.begin(), trials.end(),
              [](Reading a, Reading b) { return a.counts < b.counts; });
    return trials[trials.size() / 2];
}

class Subject {
    const pqc_counter *counter;
    workload *w;
    uint64_t index, step;

    Reading batch() {
        workload_prepare(w, index, step);
        const Reading reading = time_calls(counter, w->run, w);
        workload_check(w, index, step);
        index += w->slots * step;
        return reading;
    }

  public:
    Subject(const pqc_counter *reader, workload *work, uint64_t first, uint64_t stride)
        : counter(reader), w(work), index(first), step(stride) {}

    void repetition(benchmark::State &state) {
        platform_enter(w->side->index);
        const Reading overhead = time_nothing(counter, w);
        // The library's own code has just been through the branch predictor.
        double warmed = 0;
        for (int i = 0; i < MAX_WARM_UPS && warmed < WARM_UP_SECONDS; i++) {
            warmed += batch().seconds;
        }
        const auto chain_before = static_cast<double>(probe_chain(counter));
        const auto burst_before = static_cast<double>(probe_burst(counter));
        double total = 0;
        while (state.KeepRunningBatch(static_cast<benchmark::IterationCount>(w->slots))) {
            const Reading reading = batch();
            total += reading.counts - overhead.counts;
            state.SetIterationTime(std::max(reading.seconds - overhead.seconds, 1e-9));
        }
        const auto burst_after = static_cast<double>(probe_burst(counter));
        const auto chain_after = static_cast<double>(probe_chain(counter));
        state.counters[counter->unit] = {total, benchmark::Counter::kAvgIterations};
        state.counters["burst_before"] = burst_before;
        state.counters["chain_before"] = chain_before;
        state.counters["burst_after"] = burst_after;
        state.counters["chain_after"] = chain_after;
    }
};

} // namespace

// Fields: the first index, its step, a name for each workload, and the library's flags.
// Replies with the library's JSON, or with the first flag that it does not know.
extern "C" void command_gbench(message *request) {
    workload *workloads = nullptr;
    size_t count = 0;
    const pqc_counter *counter = measuring_state(&workloads, &count);
    const uint64_t index = next_number(request);
    const uint64_t step = next_number(request);
    std::vector<Subject> subjects;
    subjects.reserve(count);
    for (size_t i = 0; i < count; i++) {
        Subject *subject = &subjects.emplace_back(counter, &workloads[i], index, step);
        benchmark::RegisterBenchmark(next_text(request), [subject](benchmark::State &state) {
            subject->repetition(state);
        })->UseManualTime();
    }

    std::string program = "pqcycles";
    std::vector<char *> arguments{program.data()};
    while (request->next < request->count) {
        arguments.push_back(const_cast<char *>(next_text(request)));
    }
    int left = static_cast<int>(arguments.size());
    benchmark::Initialize(&left, arguments.data());
    std::ostringstream json;
    if (left == 1) {
        benchmark::JSONReporter reporter;
        reporter.SetOutputStream(&json);
        benchmark::RunSpecifiedBenchmarks(&reporter);
    }
    const pqc_obstacle *obstacle = counter->audit != nullptr ? counter->audit() : nullptr;
    reply_begin(obstacle != nullptr ? "obstacle" : "ok", 2);
    reply_text(obstacle != nullptr ? obstacle->why : left > 1 ? arguments[1] : "");
    reply_text(obstacle != nullptr ? obstacle->fix : json.str().c_str());
}
