"""All that is known of a match, as JSON."""

import json

from referee.export import records
from referee.export.story import story
from referee.export.subject import Request
from referee.stats.heat import heat_map

VERSION = 1


def write(request: Request) -> None:
    subject = request.subject
    tables = {
        "statistics": records.statistics(subject),
        "events": records.events(subject),
        "comparison": records.comparison(subject),
        "definitions": records.definitions(),
    }
    maps: dict[str, int | None] = {"ball": None, **{team: subject.place_of(team) for team in subject.teams}}
    document = {
        "version": VERSION,
        **subject.match.summary.model_dump(include={"field", "rules", "simulated", "status", "duration"}),
        "teams": [{"team": team, "name": subject.name(team)} for team in subject.teams],
        "score": subject.match.score,
        "summary": " ".join(story(subject)),
        **{
            name: [dict(zip(columns, row, strict=True)) for row in rows]
            for name, (columns, rows) in tables.items()
        },
        "heat_maps": {name: heat_map(subject.play, team).round(1).tolist() for name, team in maps.items()},
    }
    request.path.write_text(json.dumps(document, allow_nan=False) + "\n", encoding="utf-8")
