command: [./app]
regions: [job]
cases: {small: [1], large: {args: [3], env: {SIZE: large}}}
events: [branches]
reproducible: yes
limits: {Ir: +1%, calls: 3}
