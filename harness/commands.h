/* The handlers of the runner's requests. Each reads its fields and sends one reply. */
#ifndef PQC_COMMANDS_H
#define PQC_COMMANDS_H

#include "side.h"
#include "wire.h"

/* calls.c: single calls, for the checks. */
void command_load(message *request);
void command_keygen(message *request);
void command_sign(message *request);
void command_verify(message *request);
void command_kernel(message *request);

/* Takes a side's number from the request, and enters that side. */
const side *next_side(message *request);

/* measuring.c */
void command_counters(message *request);
void command_open(message *request);
void command_probe(message *request);
void command_workload(message *request);
void command_sample(message *request);

#endif
