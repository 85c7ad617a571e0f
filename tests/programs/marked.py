import profrun


@profrun.region("decorated")
def work(turns):
    return sum(range(turns))


sum(range(2_000_000))
for _ in range(3):
    with profrun.region("frame"):
        work(10_000)
print(profrun.active())
