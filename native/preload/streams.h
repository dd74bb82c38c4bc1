/* libc's streams, over our descriptors. */
#pragma once

void streams_replace_standard(void);
