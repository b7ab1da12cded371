/* Falcon 1.2, table 3.3 and section 3.11. The build defines FALCON_LOGN. */
#ifndef PQC_FALCON_PARAMS_H
#define PQC_FALCON_PARAMS_H

#define FALCON_N (1 << FALCON_LOGN)
#define FALCON_Q 12289
#define FALCON_NONCE_BYTES 40

#if FALCON_LOGN == 9
#define FALCON_BETA_SQUARED 34034726
#define FALCON_FG_BITS 6
#define FALCON_PADDED_BYTES 666
#define FALCON_SIGNATURE_BYTES 752 /* the longest compressed form of a short enough s2 */
#elif FALCON_LOGN == 10
#define FALCON_BETA_SQUARED 70265242
#define FALCON_FG_BITS 5
#define FALCON_PADDED_BYTES 1280
#define FALCON_SIGNATURE_BYTES 1462
#else
#error "FALCON_LOGN must be 9 or 10"
#endif

#define FALCON_PUBLIC_KEY_BYTES (1 + 14 * FALCON_N / 8)
#define FALCON_SECRET_KEY_BYTES (1 + (2 * FALCON_FG_BITS + 8) * FALCON_N / 8)

#endif
