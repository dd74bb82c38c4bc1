/* Which build of the game this folder describes. The engine knows nothing else of any build, so
 * another one needs another folder like this. */
#pragma once

#define BUILD_NAME "the x86-64 Linux wheel of nle 1.3.0"
#define BUILD_REQUIREMENT "nle==1.3.0"

/* The .text section of libnethack.so, which the wheels for all versions of Python share. */
#define BUILD_CODE_START 0x58c70
#define BUILD_CODE_SIZE 0x2220da
#define BUILD_CODE_SHA256 "e7140e34b3ec2ddfc1e485ca3084941a4a1b96b8f5d54186e3c12fa65cf45096"
