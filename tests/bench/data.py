"""Where the real data and the peers lie. Neither is part of the project."""

from pathlib import Path

SHARED = Path(__file__).parents[3] / "shared"
DATA, PEERS = SHARED / "data", SHARED / "peers"
IMAGES, VIDEOS, NAO_MESH = DATA / "images", DATA / "video", DATA / "meshes/NaoV6H25.rsi3"
