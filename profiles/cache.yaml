description: Cache misses; add -f NAME for one function
events: [cache]
