project('sample', 'c', 'cpp', default_options: ['buildtype=release'])

work = shared_library('work', 'work.c')
steps = executable('steps', 'steps.c', link_with: work)
unit = executable('unit', 'unit.cpp', link_with: work, dependencies: dependency('gtest', main: true))

test('unit', unit, protocol: 'gtest')
test('plain', steps, args: ['grow', 'once'])
