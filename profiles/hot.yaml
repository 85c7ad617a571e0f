description: The phases of the demo program, tests/programs/words.c
regions:
  read: read_words
  sort: sort_words
  compare: {functions: compare_words, within: sort_words}
stacks: 16
