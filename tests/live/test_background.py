import asyncio

from apps.live import background


def test_slices_cover_every_id_once_though_followers_come_and_go():
    ids = dict.fromkeys(map(str, range(background.IDS_PER_SLICE + 1)))
    expected, slices = list(ids), []

    async def work(some):
        slices.append(some)
        ids.popitem()

    asyncio.run(background.in_slices(work, ids))
    assert slices == [expected[:-1], expected[-1:]]
