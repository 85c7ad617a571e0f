description: profrun's own reader, as in `profrun -p tests/bench/reader.yaml build/profrun report FILE`
regions:
  read: read_callgrind
  summarise: summarise
reproducible: yes
limits: {Ir: +2%}
