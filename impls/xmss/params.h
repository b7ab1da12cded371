/* XMSS-SHA2_h_256 (RFC 8391, section 5.3). The build defines XMSS_HEIGHT and XMSS_OID. */
#ifndef XMSS_PARAMS_H
#define XMSS_PARAMS_H

#include <stddef.h>
#include <stdint.h>

#define XMSS_N ((size_t)32)
#define XMSS_LEAVES ((uint32_t)1 << XMSS_HEIGHT)

#define WOTS_W 16
#define WOTS_LEN_1 64
#define WOTS_LEN 67

/* The key holds all right nodes of this many levels below the root. Two more would spare each
 * signature one leaf. */
#define XMSS_RETAINED_LEVELS 4
#define XMSS_REBUILT_LEVELS (XMSS_HEIGHT - XMSS_RETAINED_LEVELS)

typedef uint8_t xmss_node[XMSS_N];

#endif
