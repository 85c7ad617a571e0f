/* What happens to a process outside its translated code: threads, signals, system calls, forks, the program's requests
 * and profrun's orders. */
#pragma once

/* Registers for all of that with valgrind. */
void process_watch(void);
void process_begin(void);
void process_end(void);
