/* The parameters of Hawk 1.0, with lengths in bytes. The build defines HAWK_LOGN. */
#ifndef PQC_HAWK_PARAMS_H
#define PQC_HAWK_PARAMS_H

#define HAWK_N (1 << HAWK_LOGN)

#if HAWK_LOGN == 9
#define HAWK_PUBLIC_KEY_BYTES 1024
#define HAWK_SIGNATURE_BYTES 555
#define HAWK_SALT_BYTES 24
#define HAWK_KGSEED_BYTES 24
#define HAWK_HPUB_BYTES 32
#define HAWK_LOW_00 5
#define HAWK_HIGH_00 9
#define HAWK_LOW_01 9
#define HAWK_HIGH_01 12
#define HAWK_HIGH_11 15
#define HAWK_HIGH_S0 13
#define HAWK_LOW_S1 5
#define HAWK_HIGH_S1 9
#define HAWK_INVERSE_BETA_0 1000
#define HAWK_KEY_NORM 2079       /* floor(2n sigma_krsec^2), for 1.425 */
#define HAWK_SIGNATURE_NORM 8317 /* floor(8n sigma_verify^2), for 1.425 */
#elif HAWK_LOGN == 10
#define HAWK_PUBLIC_KEY_BYTES 2440
#define HAWK_SIGNATURE_BYTES 1221
#define HAWK_SALT_BYTES 40
#define HAWK_KGSEED_BYTES 40
#define HAWK_HPUB_BYTES 64
#define HAWK_LOW_00 6
#define HAWK_HIGH_00 10
#define HAWK_LOW_01 10
#define HAWK_HIGH_01 14
#define HAWK_HIGH_11 17
#define HAWK_HIGH_S0 14
#define HAWK_LOW_S1 6
#define HAWK_HIGH_S1 10
#define HAWK_INVERSE_BETA_0 3000
#define HAWK_KEY_NORM 7980        /* for 1.974 */
#define HAWK_SIGNATURE_NORM 20218 /* for 1.571 */
#else
#error "HAWK_LOGN must be 9 or 10"
#endif

#define HAWK_SECRET_KEY_BYTES (HAWK_KGSEED_BYTES + HAWK_N / 4 + HAWK_HPUB_BYTES)

#endif
