from collections import Counter
from functools import cache

import pytest

from apps.games.caprice.rules import CapriceOptions, Placement
from apps.games.caprice.rules.dealing import BAG, CARDS, acceptable_tiles, deal
from apps.games.caprice.rules.events import FirstBuilderDrawn, TilesDealt
from tests.games.caprice.helpers import DB, DR, GAME, LB, LR, awaited, blocks, seeded

KIND_ORDER = [LR, DR, LB, DB]


def pattern(hand):
    return tuple(sorted(Counter(hand).values(), reverse=True))


def test_the_bag_holds_five_tiles_of_each_kind():
    assert Counter(BAG) == dict.fromkeys(KIND_ORDER, 5)


@pytest.mark.parametrize(
    ("held", "kinds"),
    [("LR DR LB", "LR DR LB DB"), ("LR LR", "DR LB DB"), ("LR DR LR", "LB DB")],
)
def test_a_tile_may_give_neither_three_alike_nor_a_second_pair(held, kinds):
    assert set(acceptable_tiles(BAG, blocks(held))) == set(blocks(kinds))


def test_no_run_of_draws_leaves_four_seats_without_an_acceptable_tile():
    @cache
    def always_completes(bag, held):
        if len(BAG) - len(bag) == 16:
            return True
        held = held if len(held) < 4 else ()
        kinds = set(acceptable_tiles(bag, held))
        return bool(kinds) and all(
            always_completes(without(bag, kind), tuple(sorted((*held, kind)))) for kind in kinds
        )

    def without(bag, kind):
        return bag[: bag.index(kind)] + bag[bag.index(kind) + 1 :]

    assert always_completes(BAG, ())


def test_tiles_come_from_one_bag_as_one_of_each_or_a_pair_and_two_singles():
    deals = [deal(4, "tiles", seeded(number)) for number in range(200)]

    hands = {hand for hands in deals for hand in hands}
    assert {pattern(hand) for hand in hands} == {(1, 1, 1, 1), (2, 1, 1)}
    assert len(hands) == 13
    assert all(list(hand) == sorted(hand, key=KIND_ORDER.index) for hand in hands)
    assert max(max(Counter(sum(hands, ())).values()) for hands in deals) == 5


def test_the_cards_are_the_12_hands_with_a_pair_and_two_singles():
    assert len({frozenset(Counter(card).items()) for card in CARDS}) == len(CARDS) == 12
    assert {pattern(card) for card in CARDS} == {(2, 1, 1)}
    assert blocks("LR LB LB DB") in CARDS


def test_each_seat_gets_a_different_card():
    deals = [deal(4, "cards", seeded(number)) for number in range(100)]

    assert {len(set(hands)) for hands in deals} == {4}
    assert {hands[3] for hands in deals} == set(CARDS)


def test_any_seat_may_be_first_and_the_events_tell_every_draw():
    first_seats = set()
    for number in range(30):
        outcome = GAME.setup(3, CapriceOptions(), seeded(number))
        (first,) = awaited(outcome.state)
        dealt = [TilesDealt(seat, hand) for seat, hand in enumerate(outcome.state.hands)]
        assert outcome.events == (*dealt, FirstBuilderDrawn(first))
        first_seats.add(first)

    assert first_seats == {0, 1, 2}


@pytest.mark.parametrize(
    ("contracts", "hands"),
    [("tiles", ["LR LR DR LB", "LR LB LB DB"]), ("cards", ["LR DR DR DB", "LR LR DR LB"])],
)
def test_the_documented_deal_from_a_secret_of_zeros(contracts, hands):
    state = GAME.setup(2, CapriceOptions(contracts), seeded(0)).state

    assert state.hands == tuple(map(blocks, hands))
    assert state.first_seat == 1
    assert GAME.fallback(state, 1, seeded(0)) == Placement(DB, 4)
