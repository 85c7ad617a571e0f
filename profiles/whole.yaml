description: The whole program, as one region, even if it has markers
regions:
  whole:
