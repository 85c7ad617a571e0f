description: What the program allocates, and on which lines; add -f NAME for one function
events: [heap]
lead: heap
