format: 1
command: [./app, "2"]
regions:
  job: {functions: job, limits: {Ir/call: +2%, calls(leaf_by_another_name): 2}}
  inlined: inlined
  unused: {functions: unused, optional: yes}
separate: [calls]
stacks: 4
reproducible: yes
limits: {Ir: +1%}
