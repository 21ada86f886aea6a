"""Tracked boxes, which have no scores, against true ones."""

from referee.training.scoring import Count, match_boxes


def paired(found, true, ignored):
    """The (found, true) index pairs that count, and the count."""
    verdicts = match_boxes(found, true, ignored)
    pairs = [(index, int(own)) for index, own in enumerate(verdicts) if own >= 0]
    return pairs, Count.of(verdicts, len(true) - sum(ignored))
