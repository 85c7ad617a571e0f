description: What the C allocator costs, and who calls it; new and delete end here too
regions:
  allocate: [malloc, calloc, realloc, posix_memalign, aligned_alloc, memalign]
  free: {functions: free, optional: yes}
# Allocators are called from everywhere, and nest only a few frames deep.
entry-depth: 12
