/* SUPERCOP's mark for a value that may become public. It has no effect on measuring. */
#ifndef crypto_declassify
#define crypto_declassify(bytes, len) ((void)(bytes), (void)(len))
#endif
