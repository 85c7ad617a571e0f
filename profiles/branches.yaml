description: Mispredicted branches; add -f NAME for one function
events: [branches]
