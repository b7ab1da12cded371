/* A toy scheme in the manner of other people's code. Tests rename and rearrange it per layout. */
#define CRYPTO_PUBLICKEYBYTES 32
#define CRYPTO_SECRETKEYBYTES 32
#define CRYPTO_BYTES (2 * 8)
#define CRYPTO_ALGNAME "Toy-MAC"
