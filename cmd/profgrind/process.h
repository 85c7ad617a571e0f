/* What happens to a process outside its translated code: threads, signals, system calls, forks, the program's requests
 * and profrun's orders. */
#pragma once

/* Registers the callbacks for those events with valgrind. */
void process_watch(void);
void process_begin(void);
void process_end(void);
