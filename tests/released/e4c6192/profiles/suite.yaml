command: [./suite]
harness: auto
one-process: yes
reproducible: yes
limits: {Ir: +1%}
