#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void grow(void);
void spin(long turns);

#ifdef __cplusplus
}
#endif
