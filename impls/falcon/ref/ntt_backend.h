#ifndef PQC_FALCON_NTT_BACKEND_H
#define PQC_FALCON_NTT_BACKEND_H

/* The inverse NTT divides by n. */
#define FALCON_INTT_DIVIDES 1

#endif
