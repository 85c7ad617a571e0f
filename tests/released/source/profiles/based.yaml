command: [./app, "2"]
build: [gcc, -g, app.c, -o, app]
regions: {jobs: {each: "j?b", limits: {Ir: +1%}}, body: {lines: "app.c:19-20"}, real: {functions: job, inlined: no}}
own-code: [.]
reproducible: yes
