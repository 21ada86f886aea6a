import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_lists_every_package():
    """An editable install finds a forgotten one anyway; `pip install .` would leave it out."""
    setup = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
    on_disk = {
        ".".join((name, *path.parent.relative_to(ROOT / folder).parts))
        for name, folder in setup["package-dir"].items()
        for path in (ROOT / folder).rglob("*.py")
    }
    assert on_disk == set(setup["packages"])
